//! The remote proxy, with its server in a real child process.

use std::process::Command;

#[test]
fn results_and_errors_come_back_from_the_server() {
    let output = Command::new(env!("CARGO_BIN_EXE_remote")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(
        String::from_utf8(output.stdout).unwrap().lines().collect::<Vec<_>>(),
        [
            "deposit 100: Ok(100)",
            "withdraw 30: Ok(70)",
            "withdraw 500: Err(\"insufficient funds\")",
            "Zoë's savings: 70",
            "deposit -5: Savings::deposit: argument `amount`: invalid value: integer `-5`, expected u32",
            "settle 1000000: Savings exports no method \"settle\"",
            "balance: 70",
            "balance: the server has gone",
        ]
    );
}
