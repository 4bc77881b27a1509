-- Options and commands for a Refrain buffer.

vim.bo.commentstring = "(* %s *)"
vim.bo.comments = "sr:(*,mb:*,ex:*)"

vim.api.nvim_buf_create_user_command(0, "RefrainGoal", function()
  require("refrain.goal").show()
end, { desc = "Show what is known, and what must be proved, at the cursor" })

vim.b.undo_ftplugin = "setlocal commentstring< comments< | delcommand -buffer RefrainGoal"

-- Neovim reports a missing program only in its log.
local command = vim.lsp.config.refrain.cmd
if type(command) == "table" and vim.fn.executable(command[1]) == 0 then
  local message = 'Cannot find the program "%s". Install Refrain, or set `cmd` with vim.lsp.config("refrain", ...).'
  vim.notify_once(message:format(command[1]), vim.log.levels.WARN)
end
