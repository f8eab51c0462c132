//! The option table. The command's flags, the HTTP and JavaScript parameters, Python's keywords and
//! the data card's command are all derived from it.

use std::fmt::Display;

use super::request::Options;
use super::{Amount, Export, Field, SplitBy};
use crate::error::{Error, Result};
use crate::model::{Scope, format_range, parse_pair, parse_range};
use crate::solver::Selection;

/// One option of an [`Export`], as [`Export::set`] accepts it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ExportOption {
    /// The name, such as `per_distance`.
    pub name: &'static str,
    /// The form of the value, such as `ROW,COL`, or `None` for a flag.
    pub form: Option<&'static str>,
    /// The valid values or list items. Empty unless they can be enumerated.
    pub choices: &'static [&'static str],
    /// One line of help.
    pub help: &'static str,
    /// The kind of option.
    pub group: OptionGroup,
    /// Parses a value into a request.
    set: fn(&mut Options, Argument) -> Result<()>,
    /// Formats a request's value, unless the option is unset. A flag's value is empty.
    get: fn(&Options) -> Option<String>,
}

/// The kinds of [`ExportOption`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionGroup {
    /// How many rows are sampled, and how.
    Amount,
    /// Which instances are eligible.
    Filter,
    /// How the rows are divided into splits.
    Split,
    /// What a row contains.
    Output,
}

/// An option's name and unparsed value.
#[derive(Clone, Copy)]
struct Argument<'a> {
    name: &'static str,
    text: &'a str,
}

impl Argument<'_> {
    fn parse<T, E: Display>(self, parser: fn(&str) -> Result<T, E>) -> Result<T> {
        Scope::parse_value(self.name, self.text, parser)
    }

    fn parse_integer(self) -> Result<u64> {
        self.parse(|text| text.parse().map_err(|_| "expected a non-negative integer"))
    }

    fn parse_flag(self) -> Result<bool> {
        self.parse(|text| text.parse().map_err(|_| "expected true or false"))
    }
}

/// The entry for a `bool` field of [`Export`].
macro_rules! flag_option {
    ($field:ident, $group:ident, $help:literal) => {
        ExportOption {
            name: stringify!($field),
            form: None,
            choices: &[],
            help: $help,
            group: OptionGroup::$group,
            set: |options, argument| argument.parse_flag().map(|value| options.$field = value),
            get: |options| options.$field.then(String::new),
        }
    };
}

/// Every option of an [`Export`], except the [puzzle's own](crate::ScopeOption).
pub const EXPORT_OPTIONS: &[ExportOption] = &[
    ExportOption {
        name: "count",
        form: Some("N"),
        choices: &[],
        help: "N instances, spread evenly over the distances [default: 100]",
        group: OptionGroup::Amount,
        set: |options, argument| options.set_amount(Amount::Spread(argument.parse_integer()?)),
        get: |options| match options.amount {
            Amount::Spread(count) | Amount::Uniform(count) => Some(count.to_string()),
            _ => None,
        },
    },
    ExportOption {
        name: "uniform",
        form: None,
        choices: &[],
        help: "Sample uniformly from all instances, so that most are easy",
        group: OptionGroup::Amount,
        set: |options, flag| options.set_amount_if(flag, Amount::Uniform(Amount::DEFAULT_COUNT)),
        get: |options| matches!(options.amount, Amount::Uniform(_)).then(String::new),
    },
    ExportOption {
        name: "per_distance",
        form: Some("N"),
        choices: &[],
        help: "N instances at each distance",
        group: OptionGroup::Amount,
        set: |options, argument| options.set_amount(Amount::PerDistance(argument.parse_integer()?)),
        get: |options| match options.amount {
            Amount::PerDistance(count) => Some(count.to_string()),
            _ => None,
        },
    },
    ExportOption {
        name: "hardest",
        form: Some("N"),
        choices: &[],
        help: "The N instances with the greatest distances, farthest first",
        group: OptionGroup::Amount,
        set: |options, argument| options.set_amount(Amount::Hardest(argument.parse_integer()?)),
        get: |options| match options.amount {
            Amount::Hardest(count) => Some(count.to_string()),
            _ => None,
        },
    },
    ExportOption {
        name: "all",
        form: None,
        choices: &[],
        help: "Every instance",
        group: OptionGroup::Amount,
        set: |options, flag| options.set_amount_if(flag, Amount::All),
        get: |options| (options.amount == Amount::All).then(String::new),
    },
    ExportOption {
        name: "reachable",
        form: None,
        choices: &[],
        help: "Every position that POSITION can reach",
        group: OptionGroup::Amount,
        set: |options, flag| options.set_amount_if(flag, Amount::Reachable),
        get: |options| (options.amount == Amount::Reachable).then(String::new),
    },
    flag_option!(
        pack,
        Amount,
        "Levels for a game: minimal, from alternating families, and none on another's solution"
    ),
    ExportOption {
        name: "seed",
        form: Some("S"),
        choices: &[],
        help: "The same seed gives the same bytes, on any machine and thread count [default: 0]",
        group: OptionGroup::Amount,
        set: |options, argument| argument.parse_integer().map(|seed| options.seed = seed),
        get: |options| Some(options.seed.to_string()),
    },
    ExportOption {
        name: "distance",
        form: Some("N"),
        choices: &[],
        help: "The difficulty, as N, A..B or A.., both ends included",
        group: OptionGroup::Filter,
        set: |options, argument| {
            argument.parse(parse_range).map(|range| options.distance = Some(range))
        },
        get: |options| options.distance.as_ref().map(format_range),
    },
    ExportOption {
        name: "start",
        form: Some("ROW,COL"),
        choices: &[],
        help: "Only instances whose main piece starts at this cell, counting from 0",
        group: OptionGroup::Filter,
        set: |options, argument| {
            argument.parse(|text| parse_pair(text, ',')).map(|cell| options.start = Some(cell))
        },
        get: |options| options.start.map(|(row, column)| format!("{row},{column}")),
    },
    flag_option!(distinct, Filter, "Only the hardest instance of each family of near-duplicates"),
    flag_option!(minimal, Filter, "Only instances where removing any piece changes the distance"),
    flag_option!(unique, Filter, "Only instances with exactly one optimal solution"),
    flag_option!(unsolvable, Filter, "Unsolvable positions instead"),
    ExportOption {
        name: "split",
        form: Some("NAME=SHARE,..."),
        choices: &[],
        help: "Splits such as train=0.8,test=0.2, each saved as a file. No family is divided, and \
               no held-out row lies on a training solution, even one from another export",
        group: OptionGroup::Split,
        set: |options, argument| argument.text.parse().map(|split| options.split = Some(split)),
        get: |options| options.split.as_ref().map(ToString::to_string),
    },
    ExportOption {
        name: "split_by",
        form: Some("UNIT"),
        choices: &SplitBy::NAMES,
        help: "The unit that is assigned to a split [default: family]",
        group: OptionGroup::Split,
        set: |options, argument| argument.parse(parse_split_by).map(|unit| options.split_by = unit),
        get: |options| options.split.is_some().then(|| options.split_by.name().into()),
    },
    ExportOption {
        name: "side",
        form: Some("NAME"),
        choices: &[],
        help: "Only the rows of the split with this name",
        group: OptionGroup::Split,
        set: |options, argument| {
            options.side = Some(argument.text.into());
            Ok(())
        },
        get: |options| options.side.clone(),
    },
    ExportOption {
        name: "fields",
        form: Some("A,B"),
        choices: &Field::NAMES,
        help: "The columns [default: id,position,metric,distance,solution]",
        group: OptionGroup::Output,
        set: |options, argument| argument.parse(parse_fields).map(|fields| options.fields = fields),
        get: |options| Some(Vec::from_iter(options.fields.iter().map(|f| f.name())).join(",")),
    },
];

fn parse_fields(names: &str) -> Result<Vec<Field>, String> {
    let find_field = |name: &str| Field::ALL.into_iter().find(|field| field.name() == name.trim());
    let fields: Option<Vec<Field>> = names.split(',').map(find_field).collect();
    fields.ok_or_else(|| format!("expected some of {}", Field::NAMES.join(",")))
}

fn parse_split_by(name: &str) -> Result<SplitBy, String> {
    let unit = SplitBy::ALL.into_iter().find(|unit| unit.name() == name);
    unit.ok_or_else(|| format!("expected {}", SplitBy::NAMES.join(" or ")))
}

impl ExportOption {
    /// Looks up an option in [`EXPORT_OPTIONS`].
    pub fn find(name: &str) -> Option<&'static Self> {
        EXPORT_OPTIONS.iter().find(|option| option.name == name)
    }
}

/// An option with its value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// The option's name, such as `per_distance`.
    pub name: &'static str,
    /// The value as text, or `None` for a flag.
    pub value: Option<String>,
}

impl Setting {
    /// Formats the setting for a shell, such as `--per-distance 2`.
    pub(crate) fn to_flag(&self) -> String {
        let flag = format!("--{}", self.name.replace('_', "-"));
        match &self.value {
            Some(value) => format!("{flag} {}", quote_for_shell(value)),
            None => flag,
        }
    }
}

/// Formats `text` as one shell word. No valid option or position has a NUL, which `shlex` rejects.
pub(super) fn quote_for_shell(text: &str) -> String {
    shlex::try_quote(text).unwrap_or_default().into()
}

impl<P> Export<P> {
    /// Parses `value` into the option `name`: one of [`EXPORT_OPTIONS`], or else one of the
    /// puzzle's own. A flag's value is `true` or `false`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        if let Some(option) = ExportOption::find(name) {
            let mut options = self.with_positions(Selection::default(), None);
            (option.set)(&mut options, Argument { name: option.name, text: value })?;
            let (selection, positions) =
                (std::mem::take(&mut self.selection), self.positions.take());
            *self = options.with_positions(selection, positions);
        } else if let Selection::Scope(scope) = &mut self.selection {
            *scope = std::mem::take(scope).with(name, value);
        } else {
            return Err(Error::option(
                name,
                "does not apply to a position, which selects its own space",
            ));
        }
        Ok(())
    }
}

impl Options {
    /// Sets the amount. Fails if a different option has set it, but combines `count` and `uniform`.
    fn set_amount(&mut self, amount: Amount) -> Result<()> {
        self.amount = match (self.amount, amount) {
            (Amount::Uniform(_), Amount::Spread(count))
            | (Amount::Spread(count) | Amount::Uniform(count), Amount::Uniform(_)) => {
                Amount::Uniform(count)
            }
            (previous, _) => match previous.option_name().zip(amount.option_name()) {
                Some((previous_name, name)) if previous_name != name => {
                    let problem =
                        format!("conflicts with `{previous_name}`: both set the row count");
                    return Err(Error::option(name, problem));
                }
                _ => amount,
            },
        };
        Ok(())
    }

    fn set_amount_if(&mut self, flag: Argument, amount: Amount) -> Result<()> {
        if flag.parse_flag()? { self.set_amount(amount) } else { Ok(()) }
    }

    /// Lists the options that have a value, in the table's order.
    pub(super) fn list_settings(&self) -> Vec<Setting> {
        let get_setting = |option: &ExportOption| {
            let value = (option.get)(self)?;
            Some(Setting { name: option.name, value: option.form.map(|_| value) })
        };
        EXPORT_OPTIONS.iter().filter_map(get_setting).collect()
    }
}
