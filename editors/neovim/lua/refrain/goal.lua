-- Shows what is known, and what must be proved, at the cursor.

local M = {}

---@class refrain.Goal
---@field definition string
---@field facts string[]
---@field goals string[]

---@param goal refrain.Goal
---@return string[]
local function lines_of(goal)
  local lines = {}
  for _, fact in ipairs(goal.facts) do
    table.insert(lines, "  " .. fact)
  end
  for _, formula in ipairs(goal.goals) do
    table.insert(lines, "⊢ " .. formula)
  end
  if #goal.goals == 0 then
    table.insert(lines, "(* nothing to prove here *)")
  end
  return lines
end

---@param failure lsp.ResponseError?
---@param goal refrain.Goal?
local function present(failure, goal)
  if failure then
    vim.notify(failure.message, vim.log.levels.WARN)
  elseif not goal then
    vim.notify("There is no goal here.")
  else
    local options = { title = goal.definition, border = "rounded", focus_id = "refrain/goal" }
    vim.lsp.util.open_floating_preview(lines_of(goal), "refrain", options)
  end
end

function M.show()
  local client = vim.lsp.get_clients({ bufnr = 0, name = "refrain" })[1]
  if not client then
    vim.notify("Refrain's server is not running for this file.", vim.log.levels.WARN)
    return
  end
  local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
  ---@diagnostic disable-next-line: param-type-mismatch (Neovim's types list only the standard methods)
  client:request("refrain/goal", place, present, 0)
end

return M
