//! Where an export's argument is wrong, and the names and defaults that an export can have.

use std::collections::BTreeMap;

use objrt::prelude::*;
use objrt::{CallError, Export};
use objrt_tests::scenes::Node;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::refusal;

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Cart {
    lines: Vec<Line>,
    stores: BTreeMap<String, (u8, Unit)>,
    payment: Option<Payment>,
    email: Option<Email>,
    gift: Option<Id<Node>>,
}

#[derive(Clone, Deserialize, Serialize)]
struct Line {
    quantity: u32,
}

#[derive(Clone, Deserialize, Serialize)]
enum Unit {
    Each,
    Kilos(f32),
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(tag = "by")]
enum Payment {
    Card { digits: Vec<u8>, tip: f32 },
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(try_from = "String")]
struct Email(String);

impl TryFrom<String> for Email {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.contains('@') { Ok(Self(text)) } else { Err(format!("{text:?} is no address")) }
    }
}

#[objc_class(extends = Node)]
#[derive(Default, Deserialize, Serialize)]
struct Voucher {
    amount: f32,
}

const PAGE: u8 = 20;

#[objc_class]
#[derive(Default)]
struct Shop;

#[objc_class]
impl Shop {
    #[export]
    fn check(&self, cart: Cart) -> Cart {
        cart
    }

    #[export(rename_all = "camelCase")]
    fn find_items(
        &self,
        search_text: &str,
        #[export(default = PAGE + 5)] page_size: u8,
        #[export(name = "sort", default = "price")] sort_key: &str,
        #[export(default)] skip_ids: &[u8],
        #[export(default = Some("EUR"))] currency: Option<&str>,
    ) -> String {
        format!("{search_text} {page_size} {sort_key} {skip_ids:?} {currency:?}")
    }

    #[export(name = "shop/open")]
    async fn open(
        &self,
        #[export(default = "today".into())] day: impl Into<String> + Send,
    ) -> String {
        day.into()
    }

    #[export(rename_all = "kebab-case")]
    fn vat_rate() -> u8 {
        19
    }
}

#[objc_class(extends = Shop)]
#[derive(Default)]
struct Outlet<T: Default + Send + Sync + Serialize + serde::de::DeserializeOwned> {
    _stock: Vec<T>,
}

#[objc_class]
impl<T: Default + Send + Sync + Serialize + serde::de::DeserializeOwned> Outlet<T> {
    #[export]
    fn echo(&self, #[export(default)] item: T) -> T {
        item
    }

    fn find_items(&self, text: &str, size: u8, _: &str, _: &[u8], _: Option<&str>) -> String {
        format!("{text} {size} on sale")
    }
}

fn call(name: &str, args: Json) -> Result<Json, SendError> {
    Id::new(Shop::default()).perform_json(name, args)
}

#[test]
fn an_error_gives_the_path_and_never_the_value() {
    let cases = [
        (json!("secret"), "cart`: invalid type: string, expected struct Cart"),
        (
            json!({"lines": [{"quantity": 1}, {"quantity": "secret"}]}),
            "cart.lines[1].quantity`: invalid type: string, expected u32",
        ),
        (
            json!({"lines": [{"quantity": -4242}]}),
            "cart.lines[0].quantity`: invalid value: integer, expected u32",
        ),
        (json!({"lines": [{}]}), "cart.lines[0]`: missing field `quantity`"),
        (
            json!({"stores": {"a\nb": [1, "secret"]}}),
            "cart.stores[\"a\\nb\"][1]`: unknown variant, expected `Each` or `Kilos`",
        ),
        (
            json!({"stores": {"a": [1, {"Kilos": 4242e40}]}}),
            "cart.stores.a[1].Kilos`: the number does not fit in f32",
        ),
        (
            json!({"payment": {"by": "Card", "digits": [1.0, 4242], "tip": 0}}),
            "cart.payment.digits[1]`: invalid value: integer, expected u8",
        ),
        (
            json!({"payment": {"by": "Card", "digits": [], "tip": 4242e40}}),
            "cart.payment.tip`: the number does not fit in f32",
        ),
        (
            json!({"payment": {"by": "secret"}}),
            "cart.payment.by`: unknown variant, expected `Card`",
        ),
        (json!({"email": "my \"secret\""}), "cart.email`: \"…\" is no address"),
        (json!({"email": "secret".repeat(1000)}), "cart.email`: invalid value"),
        (
            json!({"gift": {"Voucher": {"amount": "secret", "name": ""}}}),
            "cart.gift.Voucher.amount`: invalid type: string, expected f32",
        ),
        (
            json!({"gift": {"Voucher": {"amount": 4242e40, "name": ""}}}),
            "cart.gift.Voucher.amount`: the number does not fit in f32",
        ),
        (json!({"gift": {"Shop": {}}}), "cart.gift`: no class named \"Shop\" is a kind of Node"),
    ];
    for (cart, problem) in cases {
        let error = call("check", json!([cart])).unwrap_err();
        assert_eq!(error.to_string(), format!("Shop::check: argument `{problem}"));
        assert!(!["secret", "4242"].iter().any(|sent| format!("{error:?}").contains(sent)));
    }
}

#[test]
fn the_path_is_a_field_of_the_error_and_stays_short() {
    let long = "k".repeat(100_000);
    let Err(SendError::Call(error)) = call("check", json!([{"stores": {long: [true]}}])) else {
        panic!()
    };
    let CallError::BadArgument { param, path, .. } = *error else { panic!("{error}") };
    assert!(param == "cart" && path.starts_with(".stores.kkk") && path.ends_with("kkk[0]"));
    assert!(path.len() < 400);
}

#[test]
fn an_export_takes_and_gives_objects() {
    let gift = json!({"Voucher": {"name": "a", "amount": 0.1}});
    assert_eq!(call("check", json!([{"gift": gift}])).unwrap()["gift"], gift);
}

#[test]
fn an_export_goes_by_its_new_names_only() {
    assert_eq!(
        call("findItems", json!({"searchText": "a"})).unwrap(),
        "a 25 price [] Some(\"EUR\")"
    );
    let all =
        json!({"searchText": "a", "pageSize": 1, "sort": "name", "skipIds": [2], "currency": null});
    assert_eq!(call("findItems", all).unwrap(), "a 1 name [2] None");
    assert_eq!(Shop::class().perform_json("vat-rate", json!(null)).unwrap(), 19);

    assert!(refusal(call("find_items", json!(["a"]))).ends_with("did you mean `findItems`?"));
    assert_eq!(
        refusal(call("findItems", json!([]))),
        "Shop::findItems: missing argument `searchText`"
    );
    assert!(
        refusal(call("findItems", json!({"search_text": "a"}))).contains("it takes (searchText, ")
    );
    assert!(refusal(call("findItems", json!(["a", null]))).contains("argument `pageSize`"));
}

#[test]
fn names_and_defaults_are_listed() {
    let exports = Shop::class().exports();
    assert_eq!(
        Vec::from_iter(exports.iter().copied().map(Export::name)),
        ["check", "findItems", "shop/open"]
    );
    assert_eq!(
        exports[1].to_string(),
        "findItems(searchText: &str, pageSize: u8 = PAGE + 5, sort: &str = \"price\", \
         skipIds: &[u8] = Default::default(), currency: Option<&str> = Some(\"EUR\")) -> String",
    );
}

#[test]
fn overrides_and_hooks_get_the_defaults() {
    let outlet = Id::new(Outlet::<u8>::default());
    assert_eq!(outlet.perform_json("echo", json!([])).unwrap(), 0);
    let double = Hook::before(method!(Shop::find_items), |_, args| args.1 *= 2).on(&outlet);
    let _token = double.install().unwrap();
    assert_eq!(outlet.perform_json("findItems", json!(["a"])).unwrap(), "a 50 on sale");
}

#[tokio::test]
async fn an_async_export_has_options_too() {
    let opening = Id::new(Shop::default()).perform_json_async("shop/open", json!({}));
    assert_eq!(tokio::spawn(opening).await.unwrap().unwrap(), "today");
}
