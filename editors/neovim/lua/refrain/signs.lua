-- A sign beside each definition, for its status.

local M = {}

---@class refrain.FileStatus
---@field uri string
---@field version integer?
---@field definitions { name: string, range: lsp.Range, status: string }[]

local namespace = vim.api.nvim_create_namespace("refrain.status")

---@type table<string, { text: string, group: string }>
local SIGNS = {
  checking = { text = "…", group = "RefrainChecking" },
  proved = { text = "✓", group = "RefrainProved" },
  tested = { text = "≈", group = "RefrainTested" },
  trusted = { text = "†", group = "RefrainTrusted" },
  blocked = { text = "⊘", group = "RefrainBlocked" },
  refuted = { text = "✗", group = "RefrainRefuted" },
  unproved = { text = "?", group = "RefrainUnproved" },
  invalid = { text = "!", group = "RefrainInvalid" },
}

---Above the signs of diagnostics, which start at 10.
local PRIORITY = 20

---@param buffer integer
local function clear(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
end

---@param _ lsp.ResponseError?
---@param file refrain.FileStatus
function M.on_status(_, file)
  local buffer = vim.uri_to_bufnr(file.uri)
  if not vim.api.nvim_buf_is_loaded(buffer) or file.version ~= vim.lsp.util.buf_versions[buffer] then
    return
  end
  clear(buffer)
  for _, definition in ipairs(file.definitions) do
    local sign = SIGNS[definition.status]
    vim.api.nvim_buf_set_extmark(buffer, namespace, definition.range.start.line, 0, {
      sign_text = sign.text,
      sign_hl_group = sign.group,
      priority = PRIORITY,
    })
  end
end

---With no server, the signs would go stale at the next edit.
---@param buffer integer
function M.clear_on_detach(buffer)
  vim.api.nvim_create_autocmd("LspDetach", {
    buffer = buffer,
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      local is_ours = client ~= nil and client.name == "refrain"
      if is_ours then
        clear(buffer)
      end
      return is_ours
    end,
  })
end

return M
