//! The text that Octave's plain `save` writes.
//!
//! Each value opens with `# name:` and `# type:` lines. More `# key: value` lines give its size,
//! and its numbers follow. The members of a cell, struct or closure follow it in the same form.

use super::{
    Arrays, Error, Order, Precision, Result, StoredArray, Text, array::Numbers, binary::take,
    budget::Budget,
};

pub(super) fn recognises(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    head.starts_with("# Created by Octave")
        || head.contains("# name: ") && head.contains("# type: ")
}

pub(super) fn read(bytes: &[u8], budget: &mut Budget) -> Result<Arrays> {
    let mut lines = Lines(bytes);
    let mut found = Arrays::from_matlab();
    // How many of the coming values are members of another, and so not variables.
    let mut members = 0_usize;
    while let Some(name) = lines.next_name() {
        let is_variable = members == 0;
        members = members.saturating_sub(1);
        let Some(kind) = lines.keyword("type") else {
            continue;
        };
        let kind = kind.trim_start_matches("global ");
        if kind.ends_with("string") {
            let value = lines.string()?;
            found
                .texts
                .extend(is_variable.then_some(Text { name, value }));
        } else if let Some(precision) = precision(kind) {
            if is_variable {
                found
                    .arrays
                    .push(lines.array(name, kind, precision, budget)?);
            }
        } else {
            members = members.saturating_add(lines.member_count(kind)?);
        }
    }
    // Every value ends with a line end, so without one the last number may have lost digits.
    if members > 0 || !bytes.ends_with(b"\n") {
        return Err(Error::Incomplete);
    }
    Ok(found)
}

/// Of the types that we read.
fn precision(kind: &str) -> Option<Precision> {
    let element = match kind {
        "bool" => kind,
        "complex scalar" => "",
        _ => kind
            .strip_suffix("matrix")
            .or(kind.strip_suffix("scalar"))?,
    };
    match element.trim_end().trim_start_matches('u') {
        "" => Some(Precision::Double),
        "float" => Some(Precision::Single),
        "bool" | "int8" | "int16" | "int32" | "int64" => Some(Precision::Integer),
        _ => None,
    }
}

fn bad_size() -> Error {
    Error::damaged("the size of a variable is missing")
}

/// What is left of the file. It stays bytes, because a string's length counts those.
struct Lines<'a>(&'a [u8]);

impl<'a> Lines<'a> {
    fn line(&mut self) -> &'a [u8] {
        let mut parts = self.0.splitn(2, |&byte| byte == b'\n');
        let line = parts.next().unwrap_or_default();
        self.0 = parts.next().unwrap_or_default();
        line
    }

    /// Takes the next line if it is `# key: value`.
    fn keyword(&mut self, key: &str) -> Option<String> {
        let rest = self.0.strip_prefix(b"# ")?.strip_prefix(key.as_bytes())?;
        self.0 = rest.strip_prefix(b":")?;
        Some(String::from_utf8_lossy(self.line()).trim().to_owned())
    }

    fn count(&mut self, key: &str) -> Option<usize> {
        self.keyword(key)?.parse().ok()
    }

    /// Takes the lines up to the next value, or to the end.
    fn body(&mut self) -> &'a [u8] {
        let start = self.0;
        while !self.0.is_empty() && !self.0.starts_with(b"# name:") {
            self.line();
        }
        &start[..start.len() - self.0.len()]
    }

    fn next_name(&mut self) -> Option<String> {
        self.body();
        self.keyword("name")
    }

    /// A plain matrix is written row by row, and anything with `ndims` column by column.
    fn shape(&mut self) -> Option<(Vec<usize>, Order)> {
        if self.keyword("ndims").is_none() {
            return Some((
                vec![self.count("rows")?, self.count("columns")?],
                Order::Rows,
            ));
        }
        let line = String::from_utf8_lossy(self.line());
        let sides = line.split_whitespace().map(|side| side.parse().ok());
        Some((sides.collect::<Option<_>>()?, Order::Columns))
    }

    fn element_count(&mut self) -> Result<usize> {
        let (shape, _) = self.shape().ok_or_else(bad_size)?;
        Ok(shape.into_iter().fold(1, usize::saturating_mul))
    }

    /// A string may hold anything, even `# name:`, so it is taken by its length.
    fn string(&mut self) -> Result<String> {
        let mut text = Vec::new();
        if let Some(rows) = self.count("elements") {
            for _ in 0..rows {
                let length = self.count("length").ok_or_else(bad_size)?;
                text.extend(take(&mut self.0, length)?);
                self.line();
            }
        } else if self.0.starts_with(b"# ndims") {
            let length = self.element_count()?;
            text.extend(take(&mut self.0, length)?);
        }
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    fn member_count(&mut self, kind: &str) -> Result<usize> {
        if kind == "cell" {
            return self.element_count();
        }
        // Structs, objects and closures give it as their length. Other types have no such line.
        let mut body = Lines(self.body());
        while !body.0.is_empty() {
            if let Some(length) = body.count("length") {
                return Ok(length);
            }
            body.line();
        }
        Ok(0)
    }

    fn array(
        &mut self,
        name: String,
        kind: &str,
        precision: Precision,
        budget: &mut Budget,
    ) -> Result<StoredArray> {
        let (shape, layout) = match kind.ends_with("matrix") {
            true => self.shape().ok_or_else(bad_size)?,
            false => (vec![1, 1], Order::Columns),
        };
        let count = budget.array(&shape)?;
        let body = String::from_utf8_lossy(self.body());
        let mut values = Vec::with_capacity(count.min(body.len()));
        for word in body.split_ascii_whitespace().take(count) {
            // A complex number is written (real,imaginary).
            let word = word
                .trim_start_matches('(')
                .split(',')
                .next()
                .unwrap_or_default();
            let value = match word {
                "NA" => f64::NAN,
                _ => word
                    .parse()
                    .map_err(|_| Error::damaged("a variable holds a word among its numbers"))?,
            };
            // Nine digits name a single, but are not quite its value.
            values.push(if precision == Precision::Single {
                f64::from(value as f32)
            } else {
                value
            });
        }
        if values.len() < count {
            return Err(Error::Incomplete);
        }
        Ok(StoredArray {
            name,
            shape,
            layout,
            numbers: Numbers::Doubles(values),
            precision,
        })
    }
}
