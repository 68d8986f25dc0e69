//! Behaviour tests of the runtime, through its public API.

#![forbid(unsafe_code)]

mod argument_types;
mod class_graph;
mod constructors;
mod cycles;
mod deallocation;
mod declaring;
mod encodings;
mod errors;
mod forwarding;
mod implementations;
mod inheritance;
mod initialize;
mod invocations;
mod message_log;
mod objects;
mod ownership;
mod races;
mod relay;
mod resolvers;
mod sending;
mod std_traits;
mod type_traits;
mod unsendable;
