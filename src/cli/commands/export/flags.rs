//! Command-line flags that are derived from the library's option table.

use std::marker::PhantomData;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::cli::options::SpaceOptions;
use crate::dataset::{EXPORT_OPTIONS, Export, ExportOption, OptionGroup};
use crate::error::Result;
use crate::registry::AnyPosition;

/// Selects the export options that a command takes.
pub trait FlagFilter {
    fn includes_option(option: &ExportOption) -> bool;
}

/// The names and unparsed values of the export options that were given to the command `C`.
pub struct ExportFlags<C> {
    arguments: Vec<(&'static str, String)>,
    command: PhantomData<C>,
}

/// Lists the options of the command `C`, except `start`, which is in [`SpaceOptions`]
/// because commands without export options take it too.
fn list_options<C: FlagFilter>() -> impl Iterator<Item = &'static ExportOption> {
    EXPORT_OPTIONS.iter().filter(|option| option.name != "start" && C::includes_option(option))
}

fn create_arg(option: &ExportOption) -> Arg {
    let heading = match option.group {
        OptionGroup::Amount => "Rows",
        OptionGroup::Filter => "Filters",
        OptionGroup::Split => "Training and test sets",
        OptionGroup::Output => "Output",
    };
    let arg = Arg::new(option.name)
        .long(option.name.replace('_', "-"))
        .help(option.help)
        .help_heading(heading);
    match (option.form, option.choices) {
        (None, _) => arg.action(ArgAction::SetTrue),
        (Some(form), []) => arg.value_name(form),
        (Some(form), choices) => {
            let arg = arg.value_name(form).value_parser(PossibleValuesParser::new(choices));
            if form.contains(',') {
                arg.value_delimiter(',').action(ArgAction::Append)
            } else {
                arg
            }
        }
    }
}

/// Returns the value of `option` in the syntax of [`Export::set`], if it was given.
fn get_value(matches: &ArgMatches, option: &ExportOption) -> Option<String> {
    match option.form {
        None => matches.get_flag(option.name).then(|| "true".into()),
        Some(_) => {
            Some(Vec::from_iter(matches.get_many::<String>(option.name)?.cloned()).join(","))
        }
    }
}

impl<C> ExportFlags<C> {
    /// Parses the flags and `--start` into `request`.
    pub fn apply_to_request(
        &self,
        space: &SpaceOptions,
        mut request: Export<AnyPosition>,
    ) -> Result<Export<AnyPosition>> {
        request.start = space.start;
        self.arguments.iter().try_for_each(|(name, value)| request.set(name, value))?;
        Ok(request)
    }

    /// The names of the options that were given.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.arguments.iter().map(|&(name, _)| name)
    }
}

impl<C: FlagFilter> clap::Args for ExportFlags<C> {
    fn augment_args(command: Command) -> Command {
        command.args(list_options::<C>().map(create_arg))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<C: FlagFilter> clap::FromArgMatches for ExportFlags<C> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let arguments = list_options::<C>()
            .filter_map(|option| Some((option.name, get_value(matches, option)?)));
        Ok(Self { arguments: arguments.collect(), command: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
