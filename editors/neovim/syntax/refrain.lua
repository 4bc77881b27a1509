-- OCaml's highlighting, with Refrain's own forms.

vim.cmd([[
  runtime syntax/ocaml.vim
  " It loses count of parentheses in some function types. The server reports those that do not match.
  syntax clear ocamlParenErr
  syntax keyword refrainProof assume_ exists_ forall_ ghost_ prove_ refine_ unreachable_
  syntax match refrainBigint "\<\d[0-9_]*Z\>"
  syntax region refrainRefinement matchgroup=ocamlEncl start="{" end="}" contained contains=TOP
  syntax cluster ocamlTypeExpr add=refrainRefinement
  syntax cluster ocamlContained add=refrainRefinement
  highlight default link refrainProof Keyword
  highlight default link refrainBigint Number
]])
vim.b.current_syntax = "refrain"
