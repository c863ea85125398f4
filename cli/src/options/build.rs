//! The options that tie a check to its project.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Maven and Gradle (without -cp)")]
pub struct BuildOptions {
    /// Pass an argument to the build tool, such as -Pfast or --offline
    #[arg(long = "build-arg", value_name = "ARG", allow_hyphen_values = true)]
    pub build_arguments: Vec<String>,
    /// Run the build tool even if no file has changed
    #[arg(long)]
    pub rebuild: bool,
    /// A folder in which the Maven or Gradle plugin has described the build that it runs in.
    #[arg(long, hide = true)]
    pub described: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Configuration")]
pub struct ConfigOptions {
    /// Defaults, options by test, and findings to accept [default: the nearest heddle.toml]
    #[arg(long, value_name = "FILE", overrides_with = "no_config")]
    pub config: Option<PathBuf>,
    /// Read no heddle.toml
    #[arg(long)]
    pub no_config: bool,
}

/// What `@ModelCheck` says of the JVM in which JUnit has met it.
#[derive(Args)]
pub struct FromJUnit {
    /// The last segment of the method's unique id, which tells overloads apart.
    #[arg(long, hide = true)]
    pub junit_method: Option<String>,
    #[arg(long = "jvm-arg", hide = true)]
    pub jvm_arguments: Vec<String>,
    #[arg(long = "user-jar", hide = true)]
    pub user_jars: Vec<PathBuf>,
}
