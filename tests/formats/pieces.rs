//! Files that arrive a piece at a time.

use std::io::{self, Read};

use sparse_autoencoder::formats::{Error, File};

use crate::{fixture, gzip, idx, refusal};

/// Gives one byte at a time, so that a piece ends at every place.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(1).read(buffer)
    }
}

#[test]
fn neither_the_pieces_nor_the_stated_size_change_what_is_read() {
    let names = [
        "matrix.npy",
        "types.npz",
        "workspace-v6.mat",
        "workspace-v7.mat",
    ];
    let mut files = Vec::from(names.map(|name| fixture(&format!("formats/{name}"))));
    files.push(gzip(&idx(&[2, 3], &[1, 2, 3, 4, 5, 6])));
    for bytes in files {
        let whole = File::parse(&bytes).contents.unwrap();
        for size in [0, bytes.len(), 100_000] {
            let file = File::read(Trickle(&bytes), size).unwrap();
            assert_eq!(file.checksum, xxhash_rust::xxh32::xxh32(&bytes, 0));
            assert_eq!(
                format!("{:?}", file.contents.unwrap()),
                format!("{whole:?}")
            );
        }
    }
}

#[test]
fn a_flaw_far_into_a_table_has_its_line_whatever_the_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        // Past the first megabyte, which is sampled whole.
        let rows = format!("0.123456789,0.987654321,remark{end}").repeat(36_000);
        let text = format!("{rows}{end}1,2,\"two{end}lines\"{end}3,x,\"and{end}again\"");
        let file = File::read(Trickle(text.as_bytes()), 0).unwrap();
        let message = file.contents.unwrap_err().to_string();
        assert!(message.contains("line 36004, column 2"), "{message}");
    }
}

#[test]
fn a_failing_disk_is_not_taken_for_a_damaged_file() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    let failure = File::read(b"1,2\n3,4\n".chain(Failing), 100).err();
    assert_eq!(failure.unwrap().to_string(), "unplugged");
}

#[test]
fn a_gzipped_table_is_refused_if_it_is_cut_or_fails_its_checksum() {
    let mut packed = gzip("1,2,5\n3,4,7\n".repeat(500).as_bytes());
    assert_eq!(refusal(&packed[..packed.len() - 4]), Error::Incomplete);
    *packed.iter_mut().nth_back(6).unwrap() ^= 1;
    assert!(matches!(refusal(&packed), Error::Damaged(_)));
}
