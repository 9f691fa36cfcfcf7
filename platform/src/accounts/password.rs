use std::sync::Arc;

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use tokio::sync::Semaphore;

use crate::{Error, Result, input::Checker, secret::pronounceable};

pub const MIN_PASSWORD: usize = 8;
const MAX_PASSWORD: usize = 1_000;

pub(crate) fn check_password(check: &mut Checker, field: &str, password: &str) {
    match password.chars().count() {
        ..MIN_PASSWORD => check.refuse(field, format!("Use at least {MIN_PASSWORD} characters.")),
        MIN_PASSWORD..=MAX_PASSWORD => {}
        _ => check.refuse(field, format!("Use at most {MAX_PASSWORD} characters.")),
    }
}

pub fn random_password() -> String {
    pronounceable(&rand::random::<[u8; 8]>())
}

/// Runs argon2 off the async threads. Each run takes a core and 19 MB, so only a few go at once.
pub(crate) struct Passwords(Arc<Semaphore>);

impl Default for Passwords {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self(Arc::new(Semaphore::new((cores / 2).clamp(1, 4))))
    }
}

impl Passwords {
    pub async fn hash(&self, password: &str) -> Result<String> {
        let password = password.to_owned();
        self.run(move || hash(&password)).await
    }

    /// Takes as long without a hash as with one, so that timing does not tell whether an account exists.
    pub async fn verify(&self, password: &str, stored: Option<String>) -> Result<bool> {
        let password = password.to_owned();
        self.run(move || match stored.as_deref().map(PasswordHash::new) {
            Some(Ok(stored)) => Argon2::default().verify_password(password.as_bytes(), &stored).is_ok(),
            _ => {
                std::hint::black_box(hash(&password));
                false
            }
        })
        .await
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let busy = || Error::Limited("The service is busy. Try again in a moment.".into());
        let turn = self.0.clone().acquire_owned().await.map_err(|_| busy())?;
        // The turn goes with the work, which carries on even if the caller hangs up.
        tokio::task::spawn_blocking(move || (work(), turn).0).await.map_err(|_| busy())
    }
}

fn hash(password: &str) -> String {
    Argon2::default().hash_password(password.as_bytes()).expect("the default parameters are valid").to_string()
}
