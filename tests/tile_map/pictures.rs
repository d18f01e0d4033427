//! Item sheets, monster icons, and the flat colours that stand in for them.

use image::RgbaImage;

use super::{compact, holding};
use crate::support::{Sandbox, coordinates_image};

const SETTINGS: &str = "[tile_map]\nitem_sheet = 'items.png'\nmonster_icons = 'icons/gen{gen}/{folder}/{name}-{dex}.png'\n";
const ICON: &str = "icons/gen1/0025/Sparky-25.png";

fn with_art(settings: &str) -> Sandbox {
    let sandbox = holding(&compact());
    sandbox.write("levelpack.toml", settings);
    sandbox.write_image("items.png", &coordinates_image(64, 64));
    sandbox.write_image(ICON, &RgbaImage::from_pixel(8, 4, [9, 9, 9, 255].into()));
    sandbox
}

#[test]
fn items_are_flat_colours_by_default() {
    let sandbox = holding(&compact());
    sandbox.build("a.json", "").ok();
    let picture = sandbox.render("--parts tiles");
    let [grass, water, tree] = [(16, 16), (16, 48), (48, 16)].map(|at| picture[at]);
    assert!(grass != water && grass != tree && grass[3] == 255);
    assert_eq!([picture[(95, 63)], picture[(33, 1)], picture[(63, 63)]], [grass, grass, water]);
    assert_eq!(picture[(80, 16)][3], 0);
}

#[test]
fn the_settings_give_a_sheet_and_icons() {
    let sandbox = with_art(SETTINGS);
    sandbox.build("a.json", "--deny-warnings").ok();
    let picture = sandbox.render("");
    // Item 2 is at the sheet's top right, and item 4 below that.
    assert_eq!([picture[(3, 37)].0, picture[(35, 5)].0], [[35, 5, 200, 255], [35, 37, 200, 255]]);
    // The icon keeps its shape, so it covers the middle half of its cell.
    assert_eq!([picture[(64, 40)].0, picture[(64, 39)].0], [[9, 9, 9, 255], [0, 7, 200, 255]]);
    assert_eq!(sandbox.run("deps a.json").ok().stdout, format!("{ICON}\nitems.png\n"));
}

#[test]
fn an_item_outside_the_sheet_is_a_warning() {
    let phrase = r#"layer "Objects", cell (1, 0): item 4 is not in the sheet, which has 0 to 3"#;
    with_art(&format!("{SETTINGS}first_item = 0")).build("a.json", "").ok().says(&[phrase]);
}

#[test]
fn missing_images_need_leave() {
    let sandbox = holding(&compact());
    sandbox.write("levelpack.toml", SETTINGS);
    sandbox.build("a.json", "").fails_with(&["\"items.png\" is missing", ICON]);
    sandbox.build("a.json", "--allow-missing").ok();
    assert_eq!(sandbox.render("")[(1, 33)].0, [255, 0, 255, 255]);
}

#[test]
fn a_pattern_takes_only_its_placeholders_and_only_names() {
    with_art(&SETTINGS.replace("{dex}", "{id}"))
        .build("a.json", "")
        .fails_with(&["placeholder {id}"]);
    let sandbox = with_art(SETTINGS);
    sandbox.write("a.json", compact().to_string().replace("0025", ".."));
    sandbox.build("a.json", "").fails_with(&[r#"monster at (2, 1): its `folder` is "..""#]);
}
