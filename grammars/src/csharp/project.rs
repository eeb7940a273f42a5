//! Parses MSBuild's project files: a `.csproj`, and the `Directory.*.props` above it.
//!
//! Conditions are not evaluated, so every item counts, and the last value of a property.

use crate::manifest::parsing::{Malformed, Strictness};
use crate::manifest::xml;
use rustc_hash::FxHashMap;

/// The namespaces that `ImplicitUsings` opens in any project. A repository declares into them so
/// that its extension methods need no `using`.
const IMPLICIT_USINGS: [&str; 7] = [
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Net.Http",
    "System.Threading",
    "System.Threading.Tasks",
];

/// Those that it adds in a worker, a Blazor application or a web application.
const HOST_USINGS: [&str; 4] = [
    "Microsoft.Extensions.Configuration",
    "Microsoft.Extensions.DependencyInjection",
    "Microsoft.Extensions.Hosting",
    "Microsoft.Extensions.Logging",
];

/// Those that it adds only in a web application.
const WEB_USINGS: [&str; 5] = [
    "Microsoft.AspNetCore.Builder",
    "Microsoft.AspNetCore.Hosting",
    "Microsoft.AspNetCore.Http",
    "Microsoft.AspNetCore.Routing",
    "System.Net.Http.Json",
];

#[derive(Default)]
pub struct ProjectFile {
    /// The paths of the projects that it refers to, and of the files that it takes from elsewhere.
    /// They are relative to its folder, and have forward slashes.
    pub references: Vec<String>,
    /// The namespaces and static classes that it opens in each of its files.
    pub usings: Vec<String>,
    pub packages: Vec<PackageItem>,
    /// The central versions of packages, by name.
    pub versions: FxHashMap<String, String>,
    pub properties: FxHashMap<String, String>,
}

pub struct PackageItem {
    pub name: String,
    /// None if it is set centrally.
    pub version: Option<String>,
    /// Whether it serves only the build, and is not passed on.
    pub is_private: bool,
}

impl ProjectFile {
    pub fn parse(text: &str, _: Strictness) -> Result<Self, Malformed> {
        let document = xml::parse(text)?;
        let mut project = Self::default();
        if let Some(sdk) = document.root_element().attribute("Sdk") {
            project.usings = implicit_usings(sdk);
        }
        for element in document.descendants().filter(|node| node.is_element()) {
            let group = element
                .parent_element()
                .map(|parent| parent.tag_name().name());
            if group == Some("PropertyGroup") {
                let value = element.text().unwrap_or_default().trim().to_owned();
                let name = element.tag_name().name().to_owned();
                project.properties.insert(name, value);
            } else if let Some(included) = element.attribute("Include") {
                project.add_item(element, included);
            }
        }
        Ok(project)
    }

    fn add_item(&mut self, element: xml::Element, included: &str) {
        // An item's details may be attributes or elements.
        let detail = |name| {
            element
                .attribute(name)
                .or_else(|| xml::text_of(element, name))
        };
        let version = detail("VersionOverride").or_else(|| detail("Version"));
        match element.tag_name().name() {
            "ProjectReference" | "Compile" => {
                let paths = included.split(';');
                self.references
                    .extend(paths.map(|path| path.trim().replace('\\', "/")));
            }
            "Using" if detail("Alias").is_none() => self.usings.push(included.to_owned()),
            "PackageVersion" => {
                let version = version.unwrap_or_default().to_owned();
                self.versions.insert(included.to_lowercase(), version);
            }
            "PackageReference" | "GlobalPackageReference" => self.packages.push(PackageItem {
                name: included.to_owned(),
                version: version.map(str::to_owned),
                is_private: detail("PrivateAssets")
                    .is_some_and(|assets| assets.eq_ignore_ascii_case("all")),
            }),
            _ => {}
        }
    }
}

/// They count even where `ImplicitUsings` is off, since code that compiles there opens them itself.
fn implicit_usings(sdk: &str) -> Vec<String> {
    let lists: &[&[&str]] = match sdk.strip_prefix("Microsoft.NET.Sdk.") {
        Some("Web") => &[&IMPLICIT_USINGS, &HOST_USINGS, &WEB_USINGS],
        Some("Worker" | "BlazorWebAssembly") => &[&IMPLICIT_USINGS, &HOST_USINGS],
        _ => &[&IMPLICIT_USINGS],
    };
    lists.concat().into_iter().map(str::to_owned).collect()
}
