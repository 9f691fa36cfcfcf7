//! The people who work for suppliers: their accounts, passwords and logins.

mod account;
mod login;
mod member;
mod password;

pub(crate) use account::{create, create_without_passwords, vouched_for};
pub(crate) use login::start_login;
pub use login::{LOGIN_DAYS, LoginToken};
pub use member::{Member, Workplace};
pub use password::{MIN_PASSWORD, random_password};
pub(crate) use password::{Passwords, check_password};
