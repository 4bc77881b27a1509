-- How Neovim's client runs the server. `vim.lsp.config("refrain", ...)` overrides any of it.

local signs = require("refrain.signs")

---Neovim reports a missing program only in its log, so this looks for it first.
---@param buffer integer
---@param start fun(root: string?)
local function start_in_project(buffer, start)
  local command = vim.lsp.config.refrain.cmd
  if type(command) == "table" and vim.fn.executable(command[1]) == 0 then
    local message = 'Cannot find the program "%s". Install Refrain, or set `cmd` with vim.lsp.config("refrain", ...).'
    vim.notify_once(message:format(command[1]), vim.log.levels.WARN)
    return
  end
  start(vim.fs.root(buffer, "refrain.toml"))
end

---@type vim.lsp.Config
return {
  cmd = { "refrain", "lsp" },
  filetypes = { "refrain" },
  root_dir = start_in_project,
  init_options = { statusLenses = false },
  handlers = { ["refrain/status"] = signs.on_status },
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    signs.clear_on_detach(buffer)
  end,
}
