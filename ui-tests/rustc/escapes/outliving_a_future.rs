use std::cell::RefCell;
use std::rc::Rc;
use std::thread;

use objrt::prelude::*;
use objrt::{AsyncInvocation, Awaited, MethodFuture};

#[objc_class]
struct Disk {
    label: String,
}

#[objc_class]
impl Disk {
    async fn load(&self, key: &str) -> usize {
        key.len()
    }

    async fn name(&self) -> &str {
        &self.label
    }
}

#[objc_class(unsendable)]
struct View;

#[objc_class]
impl View {
    async fn draw(&self) {}
}

fn the_argument(disk: &Disk, key: &str) -> MethodFuture<usize> {
    disk.load(key) //~
}

fn the_receiver(disk: Id<Disk>) -> impl Future<Output = &'static str> {
    disk.name() //~
}

fn an_argument_in_a_hook() -> Hook {
    Hook::new(method!(Disk::load), |_, args, next| {
        thread::spawn(move || drop(next.call(args))); //~
        Box::pin(async { 0 })
    })
}

fn a_borrowed_receiver_in_a_hook() -> Hook {
    Hook::new(method!(Disk::name), |_, (), next| {
        thread::spawn(move || drop(next.call(()))); //~
        Box::pin(async { "" })
    })
}

fn an_output(invocation: &mut Invocation) -> Result<(), SendError> {
    thread_local!(static KEPT: RefCell<Vec<Awaited<'static>>> = RefCell::default());
    invocation.continue_async(async |mut call| {
        let output = call.proceed_cloned().await?;
        KEPT.with_borrow_mut(|kept| kept.push(output)); //~
        call.proceed().await
    })
}

fn another_calls_output<'a>(_: AsyncInvocation<'a>, output: Awaited<'_>) -> Awaited<'a> {
    output //~
}

fn a_local_value(invocation: &mut Invocation) -> Result<(), SendError> {
    invocation.continue_async(async |mut call| { //~
        let _local = Rc::new(());
        call.proceed().await
    })
}

fn a_local_future(view: &View) -> MethodFuture<()> {
    view.draw() //~
}

fn main() {}
