//! Writes Parquet, with a typed column for each field.

use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, Int32Type, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::parser::parse_message_type;

use super::text::push_move_token;
use crate::dataset::Field;
use crate::dataset::row::{Record, Value};
use crate::model::Metric;

/// A row group ends when it has this many rows, or this many strings, which take about 16 MB.
const MAX_GROUP_ROWS: usize = 1 << 17;
const MAX_GROUP_STRINGS: usize = 400_000;

/// Parquet's definition levels, for an optional value or an optional list.
const NULL_LEVEL: i16 = 0;
const PRESENT_LEVEL: i16 = 1;
const LIST_ITEM_LEVEL: i16 = 2;

/// Returns the schema's declaration of `field`.
fn declare_column(field: Field) -> String {
    match field {
        Field::Id | Field::Position | Field::Metric | Field::Family | Field::Prompt => {
            format!("required binary {field} (STRING);")
        }
        Field::Distance => format!("optional int32 {field};"),
        Field::ComponentSize => format!("required int64 {field};"),
        // A count can exceed every integer type that readers support.
        Field::OptimalSolutions => format!("required double {field};"),
        Field::Solution | Field::BestMoves | Field::Successors => format!(
            "optional group {field} (LIST) {{ \
             repeated group list {{ required binary element (STRING); }} }}"
        ),
    }
}

/// The values of one field for a few rows. Only the vector of the field's type is used.
#[derive(Default)]
struct Column {
    strings: Vec<ByteArray>,
    distances: Vec<i32>,
    sizes: Vec<i64>,
    solution_counts: Vec<f64>,
    definition_levels: Vec<i16>,
    repetition_levels: Vec<i16>,
}

impl Column {
    fn new(records: &[Record], field: Field, metric: Metric) -> Self {
        // The strings share one buffer, which is cut at `boundaries`.
        let (mut column, mut buffer, mut boundaries) = (Self::default(), Vec::new(), vec![0]);
        for record in records {
            let value = record.get_value(field, metric);
            column.push_levels(&value);
            match value {
                Value::Null => {}
                Value::Id(id) => buffer.extend(id.to_ascii()),
                Value::Text(text) => buffer.extend(text.as_bytes()),
                Value::Distance(distance) => column.distances.push(distance as i32),
                Value::Size(size) => column.sizes.push(size as i64),
                Value::SolutionCount(count) => {
                    column.solution_counts.push(count.to_string().parse().unwrap_or(f64::INFINITY));
                }
                Value::Moves(moves) => {
                    for &played in moves {
                        push_move_token(&mut buffer, played);
                        boundaries.push(buffer.len());
                    }
                }
                Value::Positions(positions) => {
                    for position in positions {
                        buffer.extend(position.as_bytes());
                        boundaries.push(buffer.len());
                    }
                }
            }
            if matches!(value, Value::Id(_) | Value::Text(_)) {
                boundaries.push(buffer.len());
            }
        }
        let buffer = Bytes::from(buffer);
        column.strings =
            boundaries.windows(2).map(|pair| buffer.slice(pair[0]..pair[1]).into()).collect();
        column
    }

    /// Appends one level of each kind for a scalar or an empty list, or one for each list item.
    fn push_levels(&mut self, value: &Value) {
        let (level, level_count) = match value {
            Value::Null => (NULL_LEVEL, 1),
            Value::Moves(items @ [_, ..]) => (LIST_ITEM_LEVEL, items.len()),
            Value::Positions(items @ [_, ..]) => (LIST_ITEM_LEVEL, items.len()),
            _ => (PRESENT_LEVEL, 1),
        };
        self.definition_levels.extend(std::iter::repeat_n(level, level_count));
        self.repetition_levels.extend((0..level_count).map(|index| i16::from(index > 0)));
    }

    fn write_column(&self, field: Field, out: &mut SerializedColumnWriter) -> Result<usize> {
        let definitions = Some(&self.definition_levels[..]);
        match field {
            Field::Distance => {
                out.typed::<Int32Type>().write_batch(&self.distances, definitions, None)
            }
            Field::ComponentSize => out.typed::<Int64Type>().write_batch(&self.sizes, None, None),
            Field::OptimalSolutions => {
                out.typed::<DoubleType>().write_batch(&self.solution_counts, None, None)
            }
            Field::Solution | Field::BestMoves | Field::Successors => {
                let repetitions = Some(&self.repetition_levels[..]);
                out.typed::<ByteArrayType>().write_batch(&self.strings, definitions, repetitions)
            }
            _ => out.typed::<ByteArrayType>().write_batch(&self.strings, None, None),
        }
    }
}

/// A few rows, transposed into one column for each field.
pub struct ColumnBatch {
    columns: Vec<Column>,
    row_count: usize,
}

impl ColumnBatch {
    pub fn new(records: &[Record], fields: &[Field], metric: Metric) -> Self {
        let columns = fields.iter().map(|&field| Column::new(records, field, metric)).collect();
        Self { columns, row_count: records.len() }
    }
}

/// Buffers batches until they fill a row group.
pub struct ParquetWriter<W: Write + Send> {
    file: SerializedFileWriter<W>,
    fields: Vec<Field>,
    pending: Vec<ColumnBatch>,
    pending_row_count: usize,
    pending_string_count: usize,
}

/// Preserves the kind of an I/O error, so that a closed pipe can still be recognised.
fn into_io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => {
            cause.downcast().map_or_else(io::Error::other, |cause| *cause)
        }
        other => io::Error::other(other),
    }
}

impl<W: Write + Send> ParquetWriter<W> {
    pub fn new(out: W, fields: &[Field]) -> io::Result<Self> {
        let columns: String = fields.iter().map(|&field| declare_column(field)).collect();
        let schema = parse_message_type(&format!("message instance {{ {columns} }}"))
            .map_err(into_io_error)?;
        let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
        for unique_field in [Field::Id, Field::Position, Field::Prompt] {
            properties =
                properties.set_column_dictionary_enabled(unique_field.name().into(), false);
        }
        let file = SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties.build()))
            .map_err(into_io_error)?;
        Ok(Self {
            file,
            fields: fields.to_vec(),
            pending: Vec::new(),
            pending_row_count: 0,
            pending_string_count: 0,
        })
    }

    pub fn push(&mut self, batch: ColumnBatch) -> io::Result<()> {
        self.pending_row_count += batch.row_count;
        self.pending_string_count +=
            batch.columns.iter().map(|column| column.strings.len()).sum::<usize>();
        self.pending.push(batch);
        if self.pending_row_count >= MAX_GROUP_ROWS
            || self.pending_string_count >= MAX_GROUP_STRINGS
        {
            self.write_row_group().map_err(into_io_error)?;
        }
        Ok(())
    }

    fn write_row_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for (index, &field) in self.fields.iter().enumerate() {
            let mut out = group.next_column()?.expect("the schema has a column for each field");
            for batch in &self.pending {
                batch.columns[index].write_column(field, &mut out)?;
            }
            out.close()?;
        }
        self.pending.clear();
        (self.pending_row_count, self.pending_string_count) = (0, 0);
        group.close().map(drop)
    }

    /// Writes the last row group and the footer.
    pub fn finish_file(mut self) -> io::Result<()> {
        if self.pending_row_count > 0 {
            self.write_row_group().map_err(into_io_error)?;
        }
        self.file.into_inner().map(drop).map_err(into_io_error)
    }
}
