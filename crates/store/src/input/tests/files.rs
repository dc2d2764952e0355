//! What lies around the text: encodings, packing, folders and limits.

use std::fs;

use super::*;
use crate::input::{COLUMN_LIMIT, Encoding, LINE_LIMIT, NESTING_LIMIT, Text};

#[track_caller]
fn refused(bytes: &[u8], words: &str) {
    let error = read_bytes("list", bytes).unwrap_err().to_string();
    assert!(error.starts_with("list") && error.contains(words), "{error}");
}

#[test]
fn encodings_and_packings_give_the_same_records() {
    let text = expand("Liste\n@;1;Noël;€\n\n@;2;Noël;œ");
    let (bytes, marked) = (text.as_bytes(), format!("\u{feff}{text}"));
    let expected = read(&text);
    assert_eq!(expected[1].fields.label.as_deref(), Some("œ"));
    let files = [
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        gzip(bytes),
        [gzip(&bytes[..50]), gzip(&bytes[50..])].concat(),
        [zstd(&bytes[..50]), zstd(&bytes[50..])].concat(),
        gzip(&zstd(&utf16(&marked, u16::to_le_bytes))),
    ];
    for (index, file) in files.iter().enumerate() {
        assert_eq!(read_bytes("list", file).unwrap(), expected, "{index}");
        // A byte order mark counts for more than the encoding that is named.
        let encoding = if index < 3 { "cp1251".parse().unwrap() } else { Encoding::default() };
        let (whole, undecoded) = Text::new("list", &file[..], encoding).unwrap().whole(1).unwrap();
        assert_eq!((whole, undecoded.is_none()), (format!("{text}\n"), true), "{index}");
    }
    for (name, file) in [
        ("windows-1252", encoding_rs::WINDOWS_1252.encode(&text).0.into()),
        ("utf-16le", utf16(&text, u16::to_le_bytes)),
        ("UTF-16BE", gzip(&utf16(&text, u16::to_be_bytes))),
    ] {
        assert_eq!(read_in(name, file), (expected.clone(), Vec::new()), "{name}");
    }
}

#[test]
fn bytes_that_do_not_decode_cost_no_puzzle_and_no_rating_and_get_one_note() {
    let row = |row: usize, gap: &str| {
        P[9 * row..][..9].chars().map(|cell| format!("{cell}{gap}")).collect::<String>()
    };
    let grid = |gap: &str, rule: &str| {
        (0..9).map(|at| row(at, gap) + if at % 3 == 2 { rule } else { "\n" }).collect::<String>()
    };
    for text in [
        "@;11.9;11.9;9.9;ÿÿÿ;ÿ\n@;11;11;9;ÿÿ;ÿ;7;21".into(),
        "@\u{a0}11.9\u{a0}11.9\u{a0}9.9\n\u{a0}@ é\u{a0}ED=11.9/11.9/9.9é".into(),
        "@;\u{a0}11.9;11.9\u{a0};9.9".into(),
        "Noël\u{a0}@\u{a0}3.4".into(),
        "puzzle;er;auteur é\n@\u{a0};11.9\u{a0};é".into(),
        "puzzle er\n@\u{a0}11.9".into(),
        r#"[{"name": "Noël", "er": 11.9, "puzzle": "@"}]"#.into(),
        grid("\u{a0}", "\n"),
        grid(" ", "\n———————————\n"),
        (0..9).map(|at| row(at, "\u{a0}")).collect(),
    ] {
        let bytes = encoding_rs::WINDOWS_1252.encode(&expand(&text)).0.into_owned();
        let (records, notes) = read_in("utf-8", bytes);
        let kept =
            |record: &Record| (record.content.clone(), record.fields.er, record.fields.ep, record.fields.ed);
        let clean = read(&text.replace('\u{a0}', " "));
        assert!(clean.iter().all(|record| record.content == puzzle()), "{text}");
        assert_eq!(
            Vec::from_iter(records.iter().map(kept)),
            Vec::from_iter(clean.iter().map(kept)),
            "{text}"
        );
        assert!(matches!(&notes[..], [note] if note.contains("--encoding")), "{notes:?}");
    }
}

#[test]
fn lines_in_another_encoding_are_unreadable_and_say_so() {
    let grid: String = (0..9).map(|row| format!("{}\r\n", &P[9 * row..][..9])).collect();
    for text in [expand("@\r\n@\r\n"), expand("@ x\n"), expand("@\n").replace('.', "0"), grid] {
        let [plain, wide, marked] = [
            text.clone().into(),
            utf16(&text, u16::to_le_bytes),
            utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        ];
        for file in [[&plain[..], &wide], [&plain, &marked], [&marked, &plain]] {
            let records = read_bytes("list", &file.concat()).unwrap();
            let is_named = |record: &Record| matches!(&record.content, Content::Unreadable(cause) if cause.contains("mixes"));
            assert!(records[0].content == puzzle() && records.iter().any(is_named), "{text} {records:?}");
        }
        refused(&wide, "--encoding");
    }
    assert_eq!(read("@;1;Иванов;数独 … … ※ ††††").len(), 1);
}

#[test]
fn a_text_is_read_whole_up_to_its_limit() {
    let whole = |bytes: &[u8]| Text::new("text", bytes, Encoding::default())?.whole(1).map(|(text, _)| text);
    let long = "x".repeat((1 << 20) - 5);
    assert_eq!(whole(format!("a\r\nb\r{long}").as_bytes()).unwrap(), format!("a\nb\n{long}\n"));
    let packed = gzip(format!("a\r\nb\r{long}x").as_bytes());
    for (bytes, words) in
        [(&packed[..], "over 1 MiB"), (&packed[..99], "damaged gzip"), (&zip(&[]), "unpack it")]
    {
        assert!(whole(bytes).unwrap_err().to_string().contains(words), "{words}");
    }
}

#[test]
fn folders_and_archives_name_their_members_and_what_they_skip() {
    let inner = zip(&[("deep.txt.gz", &gzip(P.as_bytes()))]);
    let members: [(_, &[u8]); 4] =
        [("z/1.txt", P.as_bytes()), ("README", b"By us."), ("a.pdf", b"%PDF-1.4"), ("inner.zip", &inner)];
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("sub/.git")).unwrap();
    let files = [("b.zip", &zip(&members)[..]), ("empty", b""), ("old.parquet", b"PAR1")];
    for (name, bytes) in
        files.into_iter().chain(["a.txt", "sub/c.txt", "sub/.git/d"].map(|n| (n, P.as_bytes())))
    {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let name = folder.path().file_name().unwrap().to_str().unwrap();
    let short = |text: &str| text.split_once(name).unwrap().1[1..].replace('\\', "/");
    for no_mmap in [true, false] {
        let (inputs, reading) =
            ([Input::Path(folder.path().into())], Reading { no_mmap, ..Reading::default() });
        let (records, notes) = read_all(Inputs::list(&inputs, reading, &[], None).unwrap());
        assert!(records.iter().all(|record| record.source.starts_with(name)));
        let sources: Vec<_> = records.iter().map(|record| short(&record.source)).collect();
        assert_eq!(sources, ["a.txt", "b.zip/z/1.txt", "b.zip/inner.zip/deep.txt.gz", "sub/c.txt"]);
        let skipped = [
            "b.zip/README: skipped: no puzzle found",
            "b.zip/a.pdf: skipped: not a text file but a PDF",
            "empty: skipped: no puzzle found",
            "old.parquet: skipped: no puzzle found",
        ];
        assert_eq!(notes.iter().map(|note| short(note)).collect::<Vec<_>>(), skipped);
    }
}

#[test]
fn damage_to_an_archive_is_an_error() {
    let list = expand(&"@\n".repeat(200));
    for (format, packed) in [
        ("gzip", gzip(list.as_bytes())),
        ("zstd", zstd(list.as_bytes())),
        ("zip", zip(&[("a", list.as_bytes())])),
    ] {
        for length in 4..packed.len() {
            refused(&packed[..length], &format!("damaged {format}"));
        }
    }
    for mut packed in [gzip(list.as_bytes()), zip(&[("a", list.as_bytes())])] {
        packed[60] ^= 1;
        refused(&packed, "damaged");
    }
    refused(&zip(&[("README", b"By us.")]), "no puzzle");
    refused(&zip(&[("[Content_Types].xml", b""), ("xl/sharedStrings.xml", P.as_bytes())]), "save it as CSV");
    refused(&gzip(&[0; 100_000]), "binary");
    let records = read(&format!("@\n{}", "\0".repeat(100_000)));
    assert!(records[0].content == puzzle() && matches!(records[1].content, Content::Unreadable(_)));
}

#[test]
fn limits_hold_exactly() {
    let nested = |depth| {
        (0..depth).fold(P.as_bytes().to_vec(), |bytes, layer| {
            if layer % 2 == 0 { gzip(&bytes) } else { zip(&[("a", &bytes)]) }
        })
    };
    assert_eq!(read_bytes("list", &nested(NESTING_LIMIT)).unwrap().len(), 1);
    refused(&nested(NESTING_LIMIT + 1), "layers deep");

    let line = |length: usize| format!("@ {}\n", "é".repeat((length - 82) / 2));
    let records = read(&[line(LINE_LIMIT), line(LINE_LIMIT + 2), line(4 * LINE_LIMIT), "@".into()].concat());
    let readable: Vec<_> = records.iter().map(|record| (record.line, record.content == puzzle())).collect();
    assert_eq!(readable, [(1, true), (2, false), (3, false), (4, true)]);
    assert_eq!(records[2].extra.as_ref(), Some(&records[0].text));

    let wide = |count| format!("puzzle{}\n{P}", (0..count).map(|n| format!(",c{n}")).collect::<String>());
    assert_eq!(read(&wide(COLUMN_LIMIT))[0].fields.columns.len(), COLUMN_LIMIT);
    refused(wide(COLUMN_LIMIT + 1).as_bytes(), "columns");
}

#[test]
fn a_file_is_read_at_the_length_that_it_had_when_listed() {
    let mut list = file(expand("@\n").as_bytes());
    let inputs = Inputs::new([list.path()]).unwrap();
    list.write_all(P.as_bytes()).unwrap();
    assert_eq!(read_all(inputs).0.len(), 1);
    let inputs = Inputs::new([list.path()]).unwrap();
    list.as_file().set_len(10).unwrap();
    assert!(inputs.records().next().unwrap().unwrap_err().to_string().contains("cut short"));
}

#[test]
fn lines_cross_the_windows_of_the_map() {
    let line = format!("{P} {}\n", "x".repeat(50_000));
    let list = file(line.repeat(200).as_bytes());
    let (records, _) = read_all(Inputs::new([list.path()]).unwrap());
    assert_eq!(records.iter().filter(|record| record.text == line.trim_end()).count(), 200);
}
