//! Maps, questions and checks on what only Rust has.

use crate::shop::{holds, lacks};
use crate::support::Project;

const SHAPES: &str = "\
pub trait Shape {
    fn area(&self) -> u32;
}

pub struct Square(u32);

impl Square {
    pub fn new() -> Self {
        Self(side())
    }
}

impl Shape for Square {
    fn area(&self) -> u32 {
        self.0
    }
}

#[cfg(unix)]
fn side() -> u32 { 1 }
#[cfg(not(unix))]
fn side() -> u32 { 2 }

#[cfg(test)]
mod tests {
    #[test]
    fn is_made() {
        super::Square::new();
    }
}
";

/// A Cargo workspace in which the program `app` uses the library `my-geo`.
fn workspace() -> Project {
    let app = "[package]\nname = 'app'\nedition = '2024'\n[dependencies]\nmy-geo.path = '../geo'\n";
    let main = "fn main() {\n    my_geo::measure(&my_geo::Square::new());\n}\n";
    let lib = "mod shapes;\npub use shapes::{Shape, Square};\n\
               pub fn measure(shape: &dyn Shape) -> u32 {\n    shape.area()\n}\n";
    Project::new(&[
        ("Cargo.toml", "[workspace]\nmembers = ['app', 'geo']\n"),
        ("app/Cargo.toml", app),
        ("app/src/main.rs", main),
        (
            "geo/Cargo.toml",
            "[package]\nname = 'my-geo'\nedition = '2024'\n",
        ),
        ("geo/src/lib.rs", lib),
        ("geo/src/shapes.rs", SHAPES),
        (
            "geo/tests/area.rs",
            "use my_geo::measure;\n#[test]\nfn fits() {\n    measure(unreachable!());\n}\n",
        ),
    ])
}

#[test]
fn a_map_shows_impl_blocks() {
    let map = workspace().says("map geo/src/shapes.rs");
    holds(
        &map,
        &[
            "impl Square 7-11\n  new() 8-10",
            "impl Shape for Square 13-17\n  area() 14-16",
        ],
    );
    holds(&map, &["← main", "used by geo/src/lib.rs, app/src/main.rs"]);
}

#[test]
fn questions_see_through_traits_cfg_alternatives_and_re_exports() {
    let project = workspace();
    holds(
        &project.says("callers Square::area"),
        &["geo/src/lib.rs:4 measure (through Shape.area)"],
    );
    holds(&project.says("path main Square::area"), &["3 steps"]);
    holds(
        &project.says("callers my_geo::Square::new"),
        &["app/src/main.rs:2 main"],
    );
    holds(
        &project.says("show side"),
        &["also defined: geo/src/shapes.rs:22", "Square.new"],
    );
    holds(
        &project.says("show Square"),
        &["further members:\n  geo/src/shapes.rs:8-10 Square.new()"],
    );
}

#[test]
fn cargo_gets_packages_and_test_names() {
    let project = workspace();
    assert_eq!(
        project.says("impact side --tests cargo"),
        "--package=my-geo\n"
    );
    assert_eq!(
        project.says("impact measure --tests cargo --narrow"),
        "--package=my-geo\n--\nfits\n"
    );
    holds(
        &project.says("impact side"),
        &["geo/src/shapes.rs: tests.is_made"],
    );
}

#[test]
fn a_path_without_a_use_breaks_a_layer() {
    let project = workspace();
    let rule = "[[rules]]\nname = 'apart'\nkind = 'no-import'\nfrom = 'app/'\nto = 'geo/'\n";
    project.write(".enola/foreword.toml", rule);
    holds(
        &project.run(&["check"]).fails(1, &[]).stdout,
        &["app/src/main.rs:2 [apart] imports geo/"],
    );
}

#[test]
fn another_impl_block_is_no_change_but_a_private_method_is() {
    let project = workspace();
    project.replace(
        "geo/src/shapes.rs",
        "impl Square {",
        "impl Square {}\nimpl Square {",
    );
    lacks(&project.says("diff"), &["Removed", "Added", "Moved"]);
    project.replace("geo/src/shapes.rs", "pub fn new", "fn new");
    holds(&project.says("diff"), &["Square.new(): was public"]);
}

#[test]
fn a_link_through_a_built_type_is_labelled() {
    let project = workspace();
    let drop = "impl Drop for Square {\n    fn drop(&mut self) {}\n}\n";
    project.write("geo/src/shapes.rs", format!("{SHAPES}{drop}"));
    let labelled = [
        "Square.new → Square.drop (builds or extends its type)",
        "is_made (through building a type)",
    ];
    holds(&project.says("impact Square::drop"), &labelled);
    let narrow = |name| {
        project
            .run(&["impact", name, "--tests", "cargo", "--narrow"])
            .ok()
    };
    holds(
        &narrow("Square::drop").stderr,
        &["only through building a type: geo/src/shapes.rs"],
    );
    assert_eq!(narrow("side").stderr, "");
}

#[test]
fn the_most_used_are_types_with_their_methods_and_tests_count() {
    let project = workspace();
    project.write("geo/tests/more.rs", "fn one() { my_geo::Square::new(); }\n");
    project.write("geo/tests/most.rs", "fn two() { my_geo::Square::new(); }\n");
    let ranked = "files:\n  geo/src/shapes.rs:5 Square 3\n  geo/src/lib.rs:3 measure 2\n  geo/src/shapes.rs:1 Shape 1\n";
    holds(&project.says("overview"), &[ranked]);
}
