-- Makes Refrain the file type in a Refrain project, and starts the server for it.

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("Refrain's plug-in needs Neovim 0.11 or newer.", vim.log.levels.WARN)
  return
end

---@param path string
---@return string? filetype nil outside a project, which leaves the file to OCaml
local function detect(path)
  return vim.fs.root(path, "refrain.toml") and "refrain"
end

vim.filetype.add({ pattern = { [".*%.mli?"] = detect } })
vim.lsp.enable("refrain")

for group, default in pairs({
  ["@lsp.mod.ghost.refrain"] = "Comment",
  RefrainChecking = "Comment",
  RefrainProved = "DiagnosticOk",
  RefrainTested = "DiagnosticInfo",
  RefrainTrusted = "DiagnosticInfo",
  RefrainBlocked = "Comment",
  RefrainRefuted = "DiagnosticError",
  RefrainUnproved = "DiagnosticWarn",
  RefrainInvalid = "DiagnosticError",
}) do
  vim.api.nvim_set_hl(0, group, { link = default, default = true })
end
