//! A proxy for an object in another process. Calls and replies travel as lines of JSON.
//!
//! `cargo run --bin remote -F serde` starts a copy of itself as the server, and calls it through a
//! protocol.

#![forbid(unsafe_code)]

use std::error::Error;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use objrt::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

#[derive(Serialize, Deserialize)]
struct Request {
    method: String,
    args: Json,
}

/// The result, or why the call was refused.
type Response = Result<Json, String>;

/// The new balance, or why there is none.
type Receipt = Result<u32, String>;

#[objc_protocol]
trait Account {
    fn deposit(&self, amount: u32) -> Receipt;
    fn withdraw(&self, amount: u32) -> Receipt;
    fn balance(&self) -> u32;
    fn statement(&self, title: &str) -> String;
}

#[objc_class]
#[derive(Default)]
struct Savings {
    balance: Prop<u32>,
}

#[objc_class]
impl Account for Savings {
    #[export]
    fn deposit(&self, amount: u32) -> Receipt {
        self.settle(self.balance().checked_add(amount).ok_or("the account is full")?)
    }

    #[export]
    fn withdraw(&self, amount: u32) -> Receipt {
        self.settle(self.balance().checked_sub(amount).ok_or("insufficient funds")?)
    }

    #[export]
    fn balance(&self) -> u32 {
        self.balance.get()
    }

    #[export]
    fn statement(&self, title: &str) -> String {
        format!("{title}: {}", self.balance())
    }
}

#[objc_class]
impl Savings {
    /// Not exported, so no client can reach it.
    fn settle(&self, balance: u32) -> Receipt {
        self.balance.set(balance);
        Ok(balance)
    }
}

/// Answers each line of standard input, until that ends.
fn serve(object: &Object) -> Result<(), Box<dyn Error>> {
    for line in io::stdin().lock().split(b'\n') {
        let response: Response = match serde_json::from_slice(&line?) {
            Ok(Request { method, args }) => {
                object.perform_json(&method, args).map_err(|error| error.to_string())
            }
            Err(error) => Err(format!("bad request: {error}")),
        };
        writeln!(io::stdout(), "{}", serde_json::to_string(&response)?)?;
    }
    Ok(())
}

struct Connection {
    server: Child,
    responses: BufReader<ChildStdout>,
}

impl Connection {
    fn open() -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        let mut server =
            command.arg("--serve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let responses = BufReader::new(server.stdout.take().expect("it is piped"));
        Ok(Self { server, responses })
    }

    fn exchange(&mut self, request: &Request) -> io::Result<Response> {
        let closed = || io::Error::other("the server has gone");
        let requests = self.server.stdin.as_mut().ok_or_else(closed)?;
        writeln!(requests, "{}", serde_json::to_string(request)?)?;
        let line = (&mut self.responses).lines().next().ok_or_else(closed)??;
        Ok(serde_json::from_str(&line)?)
    }

    /// Closes the server's input, which ends it.
    fn close(&mut self) -> io::Result<()> {
        self.server.wait().map(drop)
    }
}

#[objc_class]
struct RemoteProxy {
    connection: Mutex<Connection>,
}

impl RemoteProxy {
    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[objc_class]
impl RemoteProxy {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        let method = invocation.selector().name().split(':').take(1).collect();
        let args = invocation.arg_values()?.iter().map(Value::to_json).collect::<Option<_>>();
        let args = args.ok_or_else(|| SendError::other("an argument has no JSON form"))?;

        let response = self.connection().exchange(&Request { method, args });
        let result = response.map_err(SendError::other)?.map_err(SendError::other)?;

        // A scalar converts to whatever the sender expects. Other types are decoded by name.
        if invocation.result_type().is_some_and(|ty| ty.is::<Receipt>()) {
            return invocation.set_result(Receipt::deserialize(result).map_err(SendError::other)?);
        }
        invocation.set_result_value(result.into())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    if std::env::args_os().any(|arg| arg == "--serve") {
        return serve(&Id::new(Savings::default()));
    }
    let connection = Mutex::new(Connection::open()?);
    let proxy = Id::new(RemoteProxy { base: Object::new(), connection });
    let account = proxy.clone().assume_protocol::<dyn Account>();

    println!("deposit 100: {:?}", account.deposit(100));
    println!("withdraw 30: {:?}", account.withdraw(30));
    println!("withdraw 500: {:?}", account.withdraw(500));
    println!("{}", account.statement("Zoë's savings"));

    let report = |what, outcome: Result<(), SendError>| match outcome {
        Ok(()) => println!("{what}: done"),
        Err(error) => println!("{what}: {error}"),
    };
    report("deposit -5", try_msg_send![proxy, deposit: -5]);
    report("settle 1000000", try_msg_send![proxy, settle: 1_000_000]);
    println!("balance: {}", account.balance());

    proxy.connection().close()?;
    report("balance", try_msg_send![proxy, balance]);
    Ok(())
}
