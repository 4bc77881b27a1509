-- Refrain is indented as OCaml is.

vim.cmd.runtime("indent/ocaml.vim")
