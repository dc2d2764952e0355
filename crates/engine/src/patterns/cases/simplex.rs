//! The fewest links that cover some candidates, if a link may be taken in part.
//!
//! Its dual gives each candidate a share, so that no link holds more than 1. That starts from zero and
//! only rises, so most questions are answered after a few pivots.

const SMALL: f32 = 1e-3;

/// How much of each link is taken, so that each candidate is covered as often as it `needs`. A link is a
/// list of candidates. It is `None` if that takes more than `most`.
pub fn lightest_cover(links: &[Vec<usize>], needs: &[usize], most: usize) -> Option<Vec<f32>> {
    let (height, width) = (links.len(), needs.len() + 1);
    let mut table = vec![0.0; height * width];
    for (row, link) in table.chunks_mut(width).zip(links) {
        link.iter().for_each(|&candidate| row[candidate] = 1.0);
        row[width - 1] = 1.0;
    }
    // What each column would gain, and at the end minus the total so far.
    let mut gains: Vec<f32> = needs.iter().map(|&need| need as f32).chain([0.0]).collect();
    let mut link_of_row: Vec<Option<usize>> = (0..height).map(Some).collect();
    let mut link_of_column = vec![None; width - 1];
    // The pivots could go round in a circle.
    for _ in 0..4 * width {
        let best = (0..width - 1).max_by(|&one, &other| gains[one].total_cmp(&gains[other]));
        let Some(column) = best.filter(|&column| gains[column] > SMALL) else {
            let mut taken = vec![0.0; height];
            for (link, gain) in link_of_column.into_iter().zip(gains) {
                link.inspect(|&link: &usize| taken[link] = SMALL - gain);
            }
            return Some(taken);
        };
        let rows = table.chunks(width).enumerate().filter(|(_, row)| row[column] > SMALL);
        let room = rows.map(|(index, row)| (index, row[width - 1] / row[column]));
        let (index, _) = room.min_by(|one, other| one.1.total_cmp(&other.1))?;
        let mut pivot = table[index * width..][..width].to_vec();
        let scale = std::mem::replace(&mut pivot[column], 1.0);
        pivot.iter_mut().for_each(|entry| *entry /= scale);
        for row in table.chunks_mut(width).chain([&mut gains[..]]) {
            let times = std::mem::take(&mut row[column]);
            if times.abs() > SMALL {
                row.iter_mut().zip(&pivot).for_each(|(entry, own)| *entry -= times * own);
            }
        }
        table[index * width..][..width].copy_from_slice(&pivot);
        std::mem::swap(&mut link_of_row[index], &mut link_of_column[column]);
        if -gains[width - 1] > most as f32 + SMALL {
            return None;
        }
    }
    None
}
