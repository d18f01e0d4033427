-- Reads levelpack's packs from LuaJIT and LÖVE. Keep levelpack.h beside this file, and the library
-- on package.cpath or beside the game.
--
-- Results are plain tables, lists start at 1, ids are strings, and a failure raises an error. Handles
-- close when they are collected. `levelpack.C` has every function of the header, for all else.

local ffi = require("ffi")

local function read_header()
    local own_file = debug.getinfo(1, "S").source:sub(2)
    local path = own_file:gsub("%.lua$", ".h")
    if love and love.filesystem.getInfo(path) then
        return (love.filesystem.read(path))
    end
    local file = assert(io.open(path, "rb"))
    return file:read("*a"), file:close()
end

local function load_library()
    local name = ({ Windows = "levelpack_c.dll", OSX = "liblevelpack_c.dylib" })[ffi.os] or "liblevelpack_c.so"
    local folders = love and { love.filesystem.getSource(), love.filesystem.getSourceBaseDirectory() } or {}
    for folder in package.cpath:gmatch("([^;?]*)[/\\]%?") do
        folders[#folders + 1] = folder
    end
    for _, folder in ipairs(folders) do
        local is_there, library = pcall(ffi.load, folder .. "/" .. name)
        if is_there then
            return library
        end
    end
    return ffi.load(name)
end

-- The FFI has no preprocessor.
local header = read_header()
ffi.cdef((header:gsub("#ifdef __cplusplus.-#endif", ""):gsub("\n#[^\n]*", "")))
local C = load_library()
local function defined(name)
    return tonumber(header:match("#define " .. name .. " (%d+)"))
end
assert(C.lp_abi_version() == defined("LP_ABI_VERSION"), "levelpack.h is from another version than the library")

local levelpack = { C = C, NONE = defined("LP_NONE") }

local function check(status)
    if status ~= C.LP_OK then
        error(ffi.string(C.lp_error_message()), 3)
    end
end
levelpack.check = check

-- Calls a function whose last argument receives the result.
local function get(type, name, ...)
    local result, arguments, count = ffi.new(type), { ... }, select("#", ...) + 1
    arguments[count] = result
    check(C[name](unpack(arguments, 1, count)))
    return result
end

local function open(type, name, ...)
    local handle = get(type .. " *[1]", name, ...)[0]
    return handle ~= nil and ffi.gc(handle, C[type .. "_close"]) or nil
end

-- Calls a function that lists. Returns the C array and its length.
local function array(type, name, ...)
    local length, arguments, count = ffi.new("size_t[1]"), { ... }, select("#", ...)
    arguments[count + 2], arguments[count + 3] = 0, length
    check(C[name](unpack(arguments, 1, count + 3)))
    local items = ffi.new(type .. "[?]", length[0])
    arguments[count + 1], arguments[count + 2] = items, length[0]
    check(C[name](unpack(arguments, 1, count + 3)))
    return items, tonumber(length[0])
end

local function list(convert, ...)
    local result, items, length = {}, array(...)
    for index = 1, length do
        result[index] = convert(items[index - 1])
    end
    return result
end

local function class()
    local methods = {}
    methods.__index = methods
    return methods
end

local function text(own)
    return ffi.string(own.bytes, own.length)
end

local function rect(own)
    return { x = own.x, y = own.y, width = own.width, height = own.height }
end

local function color(own)
    return { own.r / 255, own.g / 255, own.b / 255, own.a / 255 }
end

-- A 64-bit number cannot be the key of a table, and its digits can.
local function id(number)
    return number ~= 0 and ("%08x%08x"):format(tonumber(number / 2 ^ 32), tonumber(number % 2 ^ 32)) or nil
end

function levelpack.id_number(digits)
    return tonumber(digits:sub(1, 8), 16) * 0x100000000ULL + tonumber(digits:sub(9), 16)
end

local fields

local function value(field)
    local kind = field.kind
    if kind == "LP_VALUE_BOOL" then
        return field.boolean
    elseif kind == "LP_VALUE_INT" or kind == "LP_VALUE_FLOAT" then
        return field.number
    elseif kind == "LP_VALUE_STRING" or kind == "LP_VALUE_FILE" or kind == "LP_VALUE_ENUM" then
        return text(field.text)
    elseif kind == "LP_VALUE_COLOR" then
        return color(field.color)
    elseif kind == "LP_VALUE_POINT" then
        return { x = field.position.x, y = field.position.y, column = field.cell.x, row = field.cell.y }
    elseif kind == "LP_VALUE_TILE" then
        return { tileset = field.tile.tileset, rect = rect(field.tile.rect) }
    elseif kind == "LP_VALUE_ENTITY" then
        return { id = id(field.entity), level = id(field.level), x = field.position.x, y = field.position.y }
    elseif kind == "LP_VALUE_ARRAY" or kind == "LP_VALUE_STRUCT" then
        return fields(field.items, kind == "LP_VALUE_ARRAY")
    end
end

-- Nulls are left out, of arrays too.
function fields(own, is_array)
    local result, items, length = {}, array("lp_field", "lp_fields_list", own)
    for index = 0, length - 1 do
        result[is_array and #result + 1 or text(items[index].name)] = value(items[index])
    end
    return result
end

local function level_info(own)
    local result = rect(own.rect)
    result.id, result.name, result.depth = id(own.id), text(own.name), own.depth
    result.color, result.fields = color(own.color), fields(own.fields)
    return result
end

local function entity(own)
    return {
        id = id(own.id), name = text(own.name), label = text(own.label), rotation = own.rotation,
        x = own.position.x, y = own.position.y, rect = rect(own.rect), fields = fields(own.fields),
    }
end

---------------------------------------------------------------------------------------------------
-- A level has id, name, x, y, width, height, depth, color and fields. Cells count from 0.

local Level = class()

local function new_level(handle)
    local level = level_info(get("lp_level_info", "lp_level_describe", handle))
    level.handle = handle
    return setmetatable(level, Level)
end

local function layer_index(level, name)
    return get("lp_layer", "lp_level_layer", level.handle, name).index
end

-- The entities of a type, or all of them, in the level's pixels.
function Level:entities(type)
    return list(entity, "lp_entity", "lp_level_entities", self.handle, type)
end

function Level:value(layer, column, row)
    return get("uint32_t[1]", "lp_layer_value", self.handle, layer_index(self, layer), { column, row })[0]
end

-- The editor's rules redraw the tiles around the cell, and collision follows.
function Level:set_value(layer, column, row, new_value)
    local edit = ffi.new("lp_edit", { cell = { column, row }, kind = C.LP_EDIT_VALUE, value = new_value })
    check(C.lp_level_edit(self.handle, layer_index(self, layer), edit, 1))
end

function Level:save_edits()
    return ffi.string(array("uint8_t", "lp_level_save_edits", self.handle))
end

function Level:load_edits(saved)
    check(C.lp_level_load_edits(self.handle, saved, #saved, nil))
end

---------------------------------------------------------------------------------------------------

local Pack = class()

local function new_pack(handle)
    return handle and setmetatable({ handle = handle, index = open("lp_index", "lp_index_open", handle) }, Pack)
end

function levelpack.from_string(bytes)
    return new_pack(open("lp_pack", "lp_pack_copy", bytes, #bytes))
end

-- In LÖVE this looks among the game's own files first.
function levelpack.open(path)
    if love and love.filesystem.getInfo(path) then
        return levelpack.from_string((love.filesystem.read(path)))
    end
    return new_pack(open("lp_pack", "lp_pack_map", path))
end

-- With no name, this is the first level.
function Pack:level(name)
    return new_level(open("lp_level", "lp_level_open", self.handle, name))
end

function Pack:level_by_id(level_id)
    return new_level(open("lp_level", "lp_level_open_id", self.handle, levelpack.id_number(level_id)))
end

-- What the index knows of each level. None is opened.
function Pack:levels()
    return list(level_info, "lp_level_info", "lp_index_levels", self.index)
end

-- Where the entities of a type are, in all levels.
function Pack:entities(type)
    return list(function(own)
        return { id = id(own.id), level = id(own.level), name = text(own.name), x = own.position.x, y = own.position.y }
    end, "lp_entity_summary", "lp_index_entities", self.index, type)
end

-- Returns a function for each frame. It gives a new pack once the file has changed, and otherwise nil.
function levelpack.watch(path)
    local reloader = open("lp_reloader", "lp_reloader_open", path)
    return function(current)
        return new_pack(open("lp_pack", "lp_reloader_poll", reloader, current.handle))
    end
end

---------------------------------------------------------------------------------------------------
-- A stage is levels at their places, and answers in its own pixels. `kinds` is a list such as
-- { "solid", "area" }. Without it, casts meet what blocks, and overlaps find everything.

local Stage = class()
local KINDS = { [0] = "solid", "one_way", "area", solid = 0, one_way = 1, area = 2 }

-- Each item is a level, which lies where the editor put it, or { level, x, y, mirror_x, mirror_y, depth }
-- with those keys. The stage keeps to the depth of the first.
function levelpack.stage(items)
    local stage = setmetatable({ levels = {}, placements = ffi.new("lp_placement[?]", #items) }, Stage)
    for index, item in ipairs(items) do
        local level = item.level or item
        stage.levels[index] = level
        stage.placements[index - 1] = {
            level = level.handle, corner = { item.x or 0, item.y or 0 }, depth = item.depth or 0,
            mirror_x = item.mirror_x or false, mirror_y = item.mirror_y or false,
        }
    end
    stage.handle = ffi.new("lp_stage", { placements = stage.placements, placement_count = #items })
    return stage
end

local function filter(kinds)
    local bits = 0
    for _, kind in ipairs(kinds or {}) do
        bits = bit.bor(bits, 2 ^ (KINDS[kind] or error("no kind of shape is called " .. kind, 3)))
    end
    return ffi.new("lp_filter", { kinds = bits })
end

local function shape(stage, own)
    local info = get("lp_shape_info", "lp_shape_describe", own)
    return {
        kind = KINDS[tonumber(own.kind)], name = text(info.name), rect = rect(info.bounds), entity = id(info.entity),
        level = own.source == "LP_FROM_LEVEL" and stage.levels[tonumber(own.index) + 1] or nil,
        cell = info.is_cell and { column = info.cell.x, row = info.cell.y } or nil,
    }
end

local function surface(stage, own)
    return { normal_x = own.normal.x, normal_y = own.normal.y, shape = shape(stage, own.shape) }
end

function Stage:level_at(x, y)
    local index = ffi.new("size_t[1]")
    return C.lp_stage_placement_at(self.handle, { x, y }, index) == C.LP_OK and self.levels[tonumber(index[0]) + 1] or nil
end

-- As Level:entities, with each one's `level` and `placement` too.
function Stage:entities(type)
    return list(function(own)
        local result, placement = entity(own.entity), tonumber(own.placement) + 1
        result.x, result.y, result.rect = own.position.x, own.position.y, rect(own.rect)
        result.placement, result.level = placement, self.levels[placement]
        return result
    end, "lp_placed_entity", "lp_stage_entities", self.handle, type)
end

function Stage:touching(x, y, width, height, kinds)
    return list(function(own)
        return shape(self, own)
    end, "lp_shape", "lp_stage_shapes_touching", self.handle, { x, y, width, height }, filter(kinds))
end

-- Returns nil, or { fraction, dx, dy, normal_x, normal_y, shape }.
function Stage:cast_box(x, y, width, height, dx, dy, kinds)
    local hit = get("lp_hit", "lp_stage_cast_box", self.handle, { x, y, width, height }, { dx, dy }, filter(kinds))
    if hit.is_hit then
        local result = surface(self, hit)
        result.fraction, result.dx, result.dy = hit.fraction, hit.travel.x, hit.travel.y
        return result
    end
end

function Stage:cast_ray(x, y, dx, dy, kinds)
    return self:cast_box(x, y, 0, 0, dx, dy, kinds)
end

-- Returns where a box ends, if it slides along what it meets.
function Stage:slide(x, y, width, height, dx, dy, kinds)
    local box = ffi.new("lp_rect", x, y, width, height)
    check(C.lp_stage_slide(self.handle, box, { dx, dy }, filter(kinds), nil))
    return box.x, box.y
end

---------------------------------------------------------------------------------------------------
-- A mover has the members of lp_mover: body, is_on_floor, wants_to_drop and its settings.

local Mover = class()

-- Returns what it met: { floor, wall, ceiling }, of which each may be nil.
function Mover:step(stage, dx, dy, kinds)
    local met, result = get("lp_contacts", "lp_mover_step", self, stage.handle, { dx, dy }, filter(kinds)), {}
    for _, side in ipairs({ "floor", "wall", "ceiling" }) do
        result[side] = met[side].is_met and surface(stage, met[side]) or nil
    end
    return result
end

ffi.metatype("lp_mover", Mover)

function levelpack.mover(x, y, width, height)
    local mover = ffi.new("lp_mover")
    check(C.lp_mover_init(mover, { x, y, width, height }))
    return mover
end

return levelpack
