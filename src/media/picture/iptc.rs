//! IPTC's Information Interchange Model, in which archives and news agencies keep captions.

/// The Photoshop resource that holds IPTC records.
const RESOURCE_HEADER: &[u8] = b"8BIM\x04\x04";
const DATASET_MARKER: u8 = 0x1c;
const APPLICATION_RECORD: u8 = 2;

/// Each text of one dataset, joined. `block` holds the records, bare or among Photoshop's resources.
pub fn text(block: &[u8], dataset: u8) -> Option<String> {
    let (mut rest, mut texts) = (records(block)?, Vec::new());
    while let [DATASET_MARKER, record, number, high, low, tail @ ..] = rest
        && let Some((value, after)) = tail.split_at_checked(u16::from_be_bytes([*high, *low]).into())
    {
        if (*record, *number) == (APPLICATION_RECORD, dataset) {
            // Readers take what is not UTF-8 as Windows-1252, as the Metadata Working Group advises.
            texts.push(str::from_utf8(value).map_or_else(|_| encoding_rs::WINDOWS_1252.decode(value).0, Into::into));
        }
        rest = after;
    }
    Some(texts.join(", "))
}

fn records(block: &[u8]) -> Option<&[u8]> {
    if block.first() == Some(&DATASET_MARKER) {
        return Some(block);
    }
    let start = block.windows(RESOURCE_HEADER.len()).position(|bytes| bytes == RESOURCE_HEADER)?;
    let resource = &block[start + RESOURCE_HEADER.len()..];
    // A name with its length, padded to an even size, and then the data's length.
    let name_bytes = (1 + usize::from(*resource.first()?)).next_multiple_of(2);
    resource.get(name_bytes + 4..)
}
