-- OCaml's highlighting, with Refrain's own forms.

vim.cmd([[
  runtime syntax/ocaml.vim
  syntax keyword refrainProof assume_ exists_ forall_ ghost_ prove_ refine_ unreachable_
  syntax match refrainBigint "\<\d[0-9_]*Z\>"
  highlight default link refrainProof Keyword
  highlight default link refrainBigint Number
]])
vim.b.current_syntax = "refrain"
