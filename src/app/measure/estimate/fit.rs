//! Least squares in which no price may be negative.

const SWEEPS: usize = 3000;
/// Shares a cost out among things that always come together, in place of giving it all to the first.
const RIDGE: f64 = 1e-4;

/// A sum of amounts times prices, and what it should come to.
pub struct Equation {
    /// Each amount, with the index of its price.
    pub amounts: Vec<(usize, f64)>,
    pub total: f64,
    /// What its error is multiplied by.
    pub weight: f64,
}

/// By coordinate descent: each price in turn is set to its best, given the others.
pub fn prices(equations: &[Equation], count: usize) -> Vec<f64> {
    let mut columns = vec![Vec::<(usize, f64)>::new(); count];
    for (row, Equation { amounts, weight, .. }) in equations.iter().enumerate() {
        for &(price, amount) in amounts {
            match columns[price].last_mut().filter(|(last, _)| *last == row) {
                Some((_, sum)) => *sum += amount * weight,
                None => columns[price].push((row, amount * weight)),
            }
        }
    }
    let norms = Vec::from_iter(columns.iter().map(|column| column.iter().map(|(_, it)| it * it).sum::<f64>()));
    let mut residuals = Vec::from_iter(equations.iter().map(|equation| equation.total * equation.weight));
    let mut prices = vec![0.0; count];
    for _ in 0..SWEEPS {
        for ((price, column), norm) in prices.iter_mut().zip(&columns).zip(&norms).filter(|(_, norm)| **norm > 0.0) {
            let pull: f64 = column.iter().map(|&(row, amount)| amount * residuals[row]).sum();
            let best = ((*price + pull / norm) / (1.0 + RIDGE)).max(0.0);
            column.iter().for_each(|&(row, amount)| residuals[row] -= amount * (best - *price));
            *price = best;
        }
    }
    prices
}

#[cfg(test)]
mod tests {
    use super::*;

    fn equation(amounts: [f64; 3], total: f64) -> Equation {
        Equation { amounts: amounts.into_iter().enumerate().collect(), total, weight: 1.0 / total }
    }

    #[test]
    fn finds_prices_of_very_different_sizes() {
        let truth = [2e5, 3.0, 40.0];
        let amounts = [[1.0, 1e4, 0.0], [1.0, 1e6, 1e3], [1.0, 5e5, 1e5], [1.0, 0.0, 2e4]];
        let total = |amounts: [f64; 3]| amounts.iter().zip(truth).map(|(amount, price)| amount * price).sum();
        for (found, truth) in prices(&amounts.map(|amounts| equation(amounts, total(amounts))), 3).iter().zip(truth) {
            assert!((found / truth - 1.0).abs() < 0.01, "{found} for {truth}");
        }
    }

    #[test]
    fn a_thing_that_seems_to_save_time_is_free() {
        let found = prices(&[equation([1.0, 0.0, 0.0], 10.0), equation([1.0, 1.0, 0.0], 9.0)], 3);
        assert!((9.0..10.0).contains(&found[0]));
        assert_eq!(found[1..], [0.0, 0.0]);
    }
}
