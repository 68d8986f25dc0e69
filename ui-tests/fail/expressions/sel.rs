use objrt::prelude::*;

fn main() {
    sel!(); //~
    sel!("run"); //~
    sel!(note:level); //~
    sel!(eat meal); //~
    let _ = sel!(:run).name(); //~
}
