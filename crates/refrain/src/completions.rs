//! `refrain completions`: a script that teaches a shell the command line.

use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use crate::arguments::Arguments;
use crate::{Error, print};

pub fn completions(shell: Shell) -> Result<i32, Error> {
    // The codes are listed only here, so that no other command has to read the explanations.
    let codes = PossibleValuesParser::new(refrain_teach::explanations().iter().map(|it| it.code));
    let mut command = Arguments::command()
        .mut_subcommand("explain", |explain| explain.mut_arg("code", |it| it.value_parser(codes)));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "refrain", &mut script);
    print(&String::from_utf8(script)?)?;
    Ok(0)
}
