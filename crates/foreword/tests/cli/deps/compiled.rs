//! The manifests of Go, Java and C#.

use super::declared;
use crate::shop::{holds, lacks};
use crate::support::Project;

#[test]
fn a_go_module_lists_an_indirect_requirement_only_if_it_is_imported() {
    let manifest = "module example.com/shop\r\n\r\nrequire github.com/go-chi/chi/v5 v5.2.0\r\n\
                    require (\r\n\tgolang.org/x/text v0.20.0 // indirect\r\n\
                    \tgolang.org/x/sys v0.27.0 // indirect\r\n)\r\n";
    let source = "package main\nimport (\n\"fmt\"\n\"github.com/go-chi/chi/v5/middleware\"\n\
                  \"golang.org/x/text/language\"\n)\n";
    let project = Project::new(&[("go.mod", manifest), ("main.go", source)]);
    let expected = [
        "github.com/go-chi/chi/v5 v5.2.0 v5.2.0",
        "golang.org/x/text v0.20.0 v0.20.0 indirect",
    ];
    assert_eq!(declared(&project), expected);
    holds(
        &project.says("deps github.com/go-chi/chi/v5"),
        &["← main.go"],
    );
}

#[test]
fn a_maven_module_takes_versions_from_its_parent() {
    let parent = "<project><groupId>org.shop</groupId><artifactId>all</artifactId>\
        <properties><guava.version>33.0</guava.version></properties>\
        <dependencyManagement><dependencies><dependency><groupId>com.google.guava</groupId>\
        <artifactId>guava</artifactId><version>${guava.version}</version></dependency>\
        </dependencies></dependencyManagement></project>";
    let module = "\u{feff}<project><parent><groupId>org.shop</groupId><artifactId>all</artifactId>\
        </parent><artifactId>web</artifactId><dependencies>\
        <dependency><groupId>com.google.guava</groupId><artifactId>guava</artifactId></dependency>\
        <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13</version>\
        <scope>test</scope></dependency></dependencies></project>";
    let source = "import com.google.common.base.Strings;\nimport org.slf4j.Logger;\nclass A {}\n";
    let project = Project::new(&[
        ("pom.xml", parent),
        ("web/pom.xml", module),
        ("web/src/main/java/A.java", source),
    ]);
    let expected = ["com.google.guava:guava 33.0 -", "junit:junit 4.13 - test"];
    assert_eq!(declared(&project), expected);
    holds(
        &project.says("deps com.google.guava:guava"),
        &["← web/src/main/java/A.java"],
    );
    holds(&project.says("deps"), &["org.slf4j matches no declaration"]);
}

#[test]
fn gradle_has_coordinates_and_a_version_catalog() {
    let catalog = "[versions]\nokhttp = '4.12.0'\n[libraries]\n\
        okhttp-core = { module = 'com.squareup.okhttp3:okhttp', version.ref = 'okhttp' }\n";
    let build = "dependencies {\n  implementation(libs.okhttp.core)\n\
        \x20 // implementation(\"org.old:gone:1\")\n\
        \x20 implementation(\"org.pay:pay-cards:2\")\n  implementation(\"org.pay:pay-banks:2\")\n}\n";
    let project = Project::new(&[
        ("gradle/libs.versions.toml", catalog),
        ("app/build.gradle.kts", build),
        ("app/A.java", "import org.pay.cards.Card;\nclass A {}\n"),
        ("app/B.java", "import org.pay.Money;\nclass B {}\n"),
    ]);
    let expected = [
        "com.squareup.okhttp3:okhttp 4.12.0 -",
        "org.pay:pay-banks 2 -",
        "org.pay:pay-cards 2 -",
    ];
    assert_eq!(declared(&project), expected);

    // Either artifact may hold the group's own package.
    let cards = project.says("deps org.pay:pay-cards");
    holds(&cards, &["app/A.java"]);
    lacks(&cards, &["B.java"]);
    lacks(&project.says("deps org.pay:pay-banks"), &[".java"]);
}

#[test]
fn a_dotnet_project_has_central_versions() {
    let central = r#"<Project><ItemGroup>
        <PackageVersion Include="Dapper" Version="2.1.0" />
        <PackageVersion Include="Microsoft.AspNetCore.Mvc.Testing" Version="9.0.0" />
        </ItemGroup></Project>"#;
    let referring = |package: &str| {
        format!(
            r#"<Project><ItemGroup><PackageReference Include="{package}" /></ItemGroup></Project>"#
        )
    };
    let project = Project::new(&[
        ("Directory.Packages.props", central),
        ("Web/Web.csproj", &referring("Dapper")),
        (
            "Web/A.cs",
            "using Dapper;\nusing Microsoft.AspNetCore.Mvc;\n",
        ),
        (
            "Tests/Tests.csproj",
            &referring("Microsoft.AspNetCore.Mvc.Testing"),
        ),
    ]);
    let expected = ["Dapper 2.1.0 -", "Microsoft.AspNetCore.Mvc.Testing 9.0.0 -"];
    assert_eq!(declared(&project), expected);
    project.write("Web/Program.cs", "Console.WriteLine();\n");
    holds(&project.says("overview"), &["program", "Web/Program.cs"]);
    holds(&project.says("deps Dapper"), &["← Web/A.cs"]);
    lacks(
        &project.says("deps Microsoft.AspNetCore.Mvc.Testing"),
        &["A.cs"],
    );
}

#[test]
fn a_broken_build_file_is_reported_with_its_line() {
    let project = Project::new(&[
        ("pom.xml", "<project>\n<dependencies>\n</project>\n"),
        ("A.java", "class A {}\n"),
    ]);
    let run = project.run(&["deps"]).ok();
    holds(&format!("{}{}", run.stdout, run.stderr), &["pom.xml", "3"]);
}

#[test]
fn a_go_type_does_not_import_the_interface_that_it_fits() {
    let api = "package api\nimport (\"net/http\"; \"shop/db\")\n\
               type Store interface{ Load() }\nvar store Store = db.Table{}\n";
    let project = Project::new(&[
        ("go.mod", "module shop\n"),
        ("api/api.go", api),
        (
            "db/db.go",
            "package db\ntype Table struct{}\nfunc (Table) Load() {}\n",
        ),
    ]);
    let text = project.says("deps");
    holds(&text, &["→ db/"]);
    lacks(&text, &["→ api/", "cycle:"]);
    holds(&project.says("map api/api.go"), &["net/http"]);
}
