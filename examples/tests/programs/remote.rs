//! The remote proxy, with its server in a real child process.

#[test]
fn results_and_errors_come_back_from_the_server() {
    assert_eq!(
        crate::output(env!("CARGO_BIN_EXE_remote"), &[]),
        [
            "deposit 100: Ok(100)",
            "withdraw 30: Ok(70)",
            "withdraw 500: Err(\"insufficient funds\")",
            "Zoë's savings: 70",
            "deposit -5: Savings::deposit: argument `amount`: invalid value: integer, expected u32",
            "settle 1000000: Savings exports no method \"settle\"",
            "balance: 70",
            "balance: the server has gone",
        ]
    );
}
