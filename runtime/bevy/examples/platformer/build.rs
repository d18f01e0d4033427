fn main() -> Result<(), levelpack_compiler::Error> {
    levelpack_compiler::build("../../../../examples/world/world.ldtk")
}
