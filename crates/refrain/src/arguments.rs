//! The command line, as clap reads it.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Proves that an ML program meets its specifications, or shows an input that breaks one.
#[derive(Parser)]
#[command(name = "refrain", version, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub flags: Flags,
}

const EXIT_STATUS: &str = "\
Exit status: 0 if everything holds, 1 if the program is rejected, 2 for wrong usage or an
unreadable path, 70 for an internal error. A program that is run gives its own.";

#[derive(Subcommand)]
pub enum Command {
    /// Verify files and folders, with the modules that they use
    Check {
        /// [default: the project]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Take each .mli that has no .ml on trust
        #[arg(long)]
        interfaces: bool,
        /// Verify one module of the project, and take the interfaces of the others on trust
        #[arg(long, value_name = "MODULE", conflicts_with_all = ["paths", "watch"])]
        alone: Option<String>,
        /// Check again whenever a file changes
        #[arg(long)]
        watch: bool,
        #[command(flatten)]
        queries: Queries,
    },
    /// Verify a file, and then run it without its ghost code
    Run {
        file: PathBuf,
        /// Prove nothing, and check each contract as the program meets it
        #[arg(long)]
        monitor: bool,
        /// The program's own arguments
        #[arg(value_name = "ARG", last = true)]
        args: Vec<String>,
    },
    /// Verify a program, and write it as OCaml with a dune project
    Build(crate::build::Request),
    /// Test the specifications that lack a proof, on generated inputs
    Test(crate::test::Request),
    /// Show each module's specification, its status, and all that is taken on trust
    Spec(crate::spec::Request),
    /// Print dune rules that verify the project one module at a time
    Rules,
    /// Start a project in a new folder
    New { name: PathBuf },
    /// Show what an error code means, with an example and its fix
    Explain {
        /// Such as R0401 [default: list the codes]
        code: Option<String>,
    },
    /// Serve a page with an editor, the tutorial and the examples, to this machine alone
    Play(crate::play::Request),
    /// Write the tutorial and its exercises into a new folder
    Learn {
        #[arg(default_value = "tutorial")]
        folder: PathBuf,
    },
    /// Mark solutions against a set of exercises
    Mark(crate::mark::Request),
    /// Print a script that completes Refrain's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Serve an editor, with the Language Server Protocol on standard input and output
    Lsp {
        /// Has no effect; some editors pass it
        #[arg(long)]
        stdio: bool,
    },
}

#[derive(Args)]
pub struct Queries {
    /// Write each query to a file in DIR, as SMT-LIB; implies --no-cache
    #[arg(long, value_name = "DIR")]
    pub dump_smt: Option<PathBuf>,
    /// Have a second solver confirm each proof; implies --no-cache
    #[arg(long, value_name = "SOLVER", value_parser = ["cvc5"])]
    pub recheck: Option<String>,
}

#[derive(Args)]
pub struct Flags {
    /// How to report
    #[arg(long, global = true, default_value = "text", default_value_if("json", "true", "json"))]
    pub format: Format,
    /// The same as --format json
    #[arg(long, global = true, conflicts_with = "format")]
    json: bool,
    /// Use at most N threads [default: one for each core]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Check everything afresh, and neither read nor write the cache
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// Print the lemmas that the search finds, as source; implies --no-cache
    #[arg(long, global = true, conflicts_with_all = ["json", "format"])]
    pub show_proofs: bool,
    /// Say on standard error what took longest; implies --no-cache
    #[arg(long, global = true)]
    pub profile: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// With the source, for people
    Text,
    /// One line for each error, which starts with file:line:column
    Short,
    /// One JSON object
    Json,
    /// A SARIF 2.1.0 log, for code review sites
    Sarif,
}
