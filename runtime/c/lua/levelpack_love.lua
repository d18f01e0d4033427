-- Draws a pack's levels and sprites in LÖVE 11, through the current transform and colour.
--
--     local painter = require("levelpack_love").painter(pack)
--     painter:look(x, y, width, height, love.timer.getTime())
--     painter:stage(stage)

local ffi = require("ffi")
local levelpack = require((...):match("(.*)_love$"))
local C, check = levelpack.C, levelpack.check

local Painter = {}
Painter.__index = Painter

-- An lp_vertex is laid out as LÖVE's own vertices are, so the library writes straight into their data.
local function reserve(painter, quads, draws)
    local quad_size = 4 * ffi.sizeof("lp_vertex")
    painter.vertices = love.data.newByteData(quads * quad_size)
    painter.mesh = love.graphics.newMesh(4 * quads, "triangles", "stream")
    local map = {}
    for index = 0, 6 * quads - 1 do
        map[index + 1] = 4 * math.floor(index / 6) + ({ 1, 2, 3, 1, 3, 4 })[index % 6 + 1]
    end
    painter.mesh:setVertexMap(map)
    painter.draws = ffi.new("lp_draw[?]", draws)
    painter.buffers = ffi.new("lp_mesh", {
        vertices = painter.vertices:getPointer(), quad_capacity = quads, draws = painter.draws, draw_capacity = draws,
    })
end

local function load_texture(painter, number)
    local opened, info = ffi.new("lp_texture *[1]"), ffi.new("lp_texture_info")
    check(C.lp_texture_open(painter.pack.handle, number, opened))
    local texture = ffi.gc(opened[0], C.lp_texture_close)
    check(C.lp_texture_describe(texture, info))
    local pixels
    if info.file.length > 0 then
        pixels = love.image.newImageData(painter.folder .. ffi.string(info.file.bytes, info.file.length))
    else
        pixels = love.image.newImageData(info.width, info.height)
        check(C.lp_texture_decode(texture, pixels:getPointer(), pixels:getSize()))
    end
    C.lp_texture_close(ffi.gc(texture, nil))
    local image = love.graphics.newImage(pixels)
    image:setFilter(info.is_smooth and "linear" or "nearest")
    painter.textures[number] = image
    return image
end

-- `add` calls one of the library's functions that draw.
local function paint(painter, add)
    local buffers = painter.buffers
    buffers.quad_count, buffers.draw_count = 0, 0
    local status = add(buffers)
    if status == C.LP_SHORT_BUFFER then
        local function enough(count, capacity)
            return math.max(2 * tonumber(count), tonumber(capacity))
        end
        reserve(painter, enough(buffers.quad_count, buffers.quad_capacity), enough(buffers.draw_count, buffers.draw_capacity))
        return paint(painter, add)
    end
    check(status)
    if buffers.quad_count == 0 then
        return
    end
    local used = tonumber(buffers.quad_count) * 4 * ffi.sizeof("lp_vertex")
    local view = love.data.newDataView(painter.vertices, 0, used)
    painter.mesh:setVertices(view)
    view:release()
    for index = 0, tonumber(buffers.draw_count) - 1 do
        local draw = painter.draws[index]
        if draw.texture == levelpack.NONE then
            painter.mesh:setTexture()
        else
            painter.mesh:setTexture(painter.textures[draw.texture] or load_texture(painter, draw.texture))
        end
        painter.mesh:setDrawRange(6 * tonumber(draw.first_quad) + 1, 6 * tonumber(draw.quad_count))
        love.graphics.draw(painter.mesh)
    end
end

-- Sets the middle and the size of the view, and the clock of animations.
function Painter:look(x, y, width, height, seconds)
    self.camera.center, self.camera.size, self.camera.seconds = { x, y }, { width, height }, seconds or 0
end

-- With { entities = false }, the game draws each entity itself.
function Painter:stage(stage, options)
    self.camera.hidden_parts = options and options.entities == false and C.LP_PART_ENTITIES or 0
    paint(self, function(mesh)
        return C.lp_stage_draw(stage.handle, self.camera, mesh)
    end)
end

-- Draws one of `stage:entities()`, moved from where the editor has it.
function Painter:entity(stage, entity, dx, dy)
    local placement, id = stage.placements + (entity.placement - 1), levelpack.id_number(entity.id)
    paint(self, function(mesh)
        return C.lp_entity_draw(placement, id, { dx or 0, dy or 0 }, self.camera, mesh)
    end)
end

-- Draws the frame that a clip of [sprites] shows after some seconds, with its pivot at x, y.
function Painter:sprite(sheet, clip, seconds, x, y, flip_x)
    paint(self, function(mesh)
        local sprite = { sheet = sheet, clip = clip, seconds = seconds, position = { x, y }, flip_x = flip_x or false }
        return C.lp_sprite_draw(self.pack.handle, ffi.new("lp_sprite", sprite), mesh)
    end)
end

-- `folder` is where external textures are among the game's files, such as "levels/".
local function painter(pack, folder)
    local made = { pack = pack, folder = folder or "", textures = {}, camera = ffi.new("lp_camera") }
    reserve(made, 256, 16)
    return setmetatable(made, Painter)
end

return { painter = painter }
