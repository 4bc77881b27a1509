-- Drives the plug-in and a real server. With `refrain` on the PATH: nvim --clean --headless -l test/story.lua

local plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0])))
local files = vim.fn.tempname()
vim.fn.system({ "cp", "-R", plugin .. "/../fixtures", files })
vim.env.XDG_CACHE_HOME = files .. "/cache"
vim.o.swapfile = false
vim.opt.runtimepath:prepend(plugin)
vim.cmd.runtime("plugin/refrain.lua")

local PATIENCE_MS = 30000

---Waits until what `read` gives holds `wanted`.
---@param read fun(): string
---@param wanted string
local function see(read, wanted)
  local seen = vim.wait(PATIENCE_MS, function()
    return read():find(wanted, 1, true) ~= nil
  end, 20)
  assert(seen, ("expected %q in %q"):format(wanted, read()))
end

---@param actual any
---@param expected any
local function equal(actual, expected)
  assert(vim.deep_equal(actual, expected), ("expected %s, not %s"):format(vim.inspect(expected), vim.inspect(actual)))
end

---@param name string
---@param body fun()
local function test(name, body)
  body()
  io.stdout:write("ok: ", name, "\n")
end

---@param keys string
local function press(keys)
  vim.cmd("silent normal " .. vim.keycode(keys))
end

---@param path string
local function open(path)
  vim.cmd.edit({ vim.fs.joinpath(files, path), bang = true })
end

---@param buffer integer?
---@return string
local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), "\n")
end

---@return string
local function errors()
  return vim.inspect(vim
    .iter(vim.diagnostic.get(0))
    :map(function(found)
      return found.message
    end)
    :totable())
end

---@return string
local function hints()
  return vim.inspect(vim.lsp.inlay_hint.get({ bufnr = 0 }))
end

---@return string signs each after its line number, as in `[1✓ 4✗]`
local function signs()
  local shown = {}
  local namespace = vim.api.nvim_create_namespace("refrain.status")
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })) do
    table.insert(shown, (mark[2] + 1) .. vim.trim(assert(mark[4]).sign_text))
  end
  return "[" .. table.concat(shown, " ") .. "]"
end

---@return string
local function popup()
  local window = vim.b.lsp_floating_preview
  return window and text(vim.api.nvim_win_get_buf(window)) or ""
end

---@return string
local function highlights()
  vim.cmd.redraw()
  return vim.inspect(vim.inspect_pos().semantic_tokens)
end

test("a file outside a project is left to OCaml", function()
  open("plain/hello.ml")
  equal(vim.bo.filetype, "ocaml")
  equal(vim.fn.exists(":RefrainGoal"), 0)
end)

test("a missing program is named", function()
  local command = vim.lsp.config.refrain.cmd
  vim.lsp.config("refrain", { cmd = { "no-such-refrain", "lsp" } })
  open("project/abs.ml")
  see(function()
    return vim.fn.execute("messages")
  end, 'Cannot find the program "no-such-refrain"')
  vim.lsp.config("refrain", { cmd = command })
end)

test("abs goes from a typo to a proof", function()
  open("project/abs.ml")
  equal(vim.bo.filetype, "refrain")
  see(errors, "x = -1")
  see(signs, "[1✗]")
  see(hints, "-1")

  press("/then x<CR>wi-<Esc>")
  see(errors, "x = min_int")
  see(hints, "min_int")

  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find("x > min_int", 1, true) ~= nil
    end,
  })
  see(text, "x > min_int")
  see(signs, "[1✓]")
  see(errors, "{}")
  see(hints, "{}")
end)

test("the goal is that of the cursor's branch", function()
  press("gg/then -x<CR>w")
  vim.cmd.RefrainGoal()
  see(popup, "  x < 0")
  see(popup, "⊢ ")
  vim.cmd("silent write")
end)

test("ghost code is dim, and other code is not", function()
  open("project/tour.ml")
  press("gg/ghost_<CR>/xs<CR>")
  see(highlights, "@lsp.mod.ghost.refrain")
  equal(vim.api.nvim_get_hl(0, { name = "@lsp.mod.ghost.refrain" }).link, "Comment")
  press("/xs @ xs<CR>")
  see(highlights, "@lsp.type.")
  equal(highlights():find("ghost"), nil)
end)

test("OCaml's highlighting finds no fault with a refinement", function()
  for row, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, false)) do
    for column = 1, #line do
      local group = vim.fn.synIDattr(vim.fn.synID(row, column, 1), "name")
      assert(not group:find("Err"), ("%s at %d:%d"):format(group, row, column))
    end
  end
  press("gg/ghost_<CR>")
  equal(vim.fn.synIDattr(vim.fn.synID(vim.fn.line("."), vim.fn.col("."), 1), "name"), "refrainProof")
end)

test("a definition in the library opens as Refrain", function()
  press("gg/List.rev<CR>fr")
  vim.lsp.buf.definition()
  see(function()
    return vim.api.nvim_buf_get_name(0)
  end, "list.ml")
  see(vim.api.nvim_get_current_line, "rev")
  equal(vim.bo.filetype, "refrain")
end)

test("no server has the plain file", function()
  open("plain/hello.ml")
  equal(vim.lsp.get_clients({ bufnr = 0 }), {})
end)

test("the signs go when the server does", function()
  open("project/abs.ml")
  see(signs, "[1✓]")
  vim.lsp.enable("refrain", false)
  see(signs, "[]")
end)
