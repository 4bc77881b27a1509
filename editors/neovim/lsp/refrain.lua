-- How Neovim's client runs the server. `vim.lsp.config("refrain", ...)` overrides any of it.

local signs = require("refrain.signs")

---@type vim.lsp.Config
return {
  cmd = { "refrain", "lsp" },
  filetypes = { "refrain" },
  root_markers = { "refrain.toml" },
  init_options = { statusLenses = false },
  handlers = { ["refrain/status"] = signs.on_status },
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    signs.clear_on_detach(buffer)
  end,
}
