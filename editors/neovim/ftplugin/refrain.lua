-- Options and commands for a Refrain buffer.

vim.bo.commentstring = "(* %s *)"
vim.bo.comments = "sr:(*,mb:*,ex:*)"

vim.api.nvim_buf_create_user_command(0, "RefrainGoal", function()
  require("refrain.goal").show()
end, { desc = "Show what is known, and what must be proved, at the cursor" })

vim.b.undo_ftplugin = "setlocal commentstring< comments< | delcommand -buffer RefrainGoal"
