//! Hashing passwords, in a fixed amount of memory.

use std::fmt;
use std::sync::Mutex;

use argon2::password_hash::phc::{Output, Salt};
use argon2::password_hash::{Error, try_generate_salt};
use argon2::{Algorithm, Argon2, Block, Params, PasswordHash, Version};
use tokio::sync::Semaphore;

use crate::storage::blocking;

const ALGORITHM: Algorithm = Algorithm::Argon2id;
const VERSION: Version = Version::V0x13;
const HASHES_AT_ONCE: usize = 4;

/// A hash works in 19 MiB. Argon2's `hash_password` would allocate that each time, and glibc neither
/// reuses nor returns those blocks well: a hundred sign-ups leave a gigabyte. So they are kept here.
pub(super) struct Passwords {
    turns: Semaphore,
    spare_memory: Mutex<Vec<Vec<Block>>>,
}

impl Passwords {
    pub(super) fn new() -> Self {
        Self { turns: Semaphore::new(HASHES_AT_ONCE), spare_memory: Mutex::default() }
    }

    /// What to store, in the usual form: `$argon2id$v=19$m=19456,t=2,p=1$salt$hash`.
    pub(super) async fn hash(&self, password: String) -> Result<String, Error> {
        let (params, salt) = (Params::default(), Salt::new(&try_generate_salt()?)?);
        let stored = PasswordHash {
            algorithm: ALGORITHM.ident(),
            version: Some(VERSION.into()),
            params: (&params).try_into()?,
            salt: Some(salt),
            hash: Some(self.compute(password, salt, params).await?),
        };
        Ok(stored.to_string())
    }

    /// Whether `stored` was made from this password. `Output` compares in constant time.
    pub(super) async fn verify(&self, password: String, stored: &str) -> Result<bool, Error> {
        let stored = PasswordHash::new(stored)?;
        let salt = stored.salt.ok_or(Error::SaltInvalid)?;
        Ok(Some(self.compute(password, salt, (&stored).try_into()?).await?) == stored.hash)
    }

    async fn compute(&self, password: String, salt: Salt, params: Params) -> Result<Output, Error> {
        let _turn = self.turns.acquire().await;
        let spare = || self.spare_memory.lock().expect("nothing panics under this lock");
        let mut memory = spare().pop().unwrap_or_default();
        let (hash, memory) = blocking(move || {
            let mut hash = [0; Params::DEFAULT_OUTPUT_LEN];
            memory.resize(params.block_count(), Block::new());
            let done = Argon2::new(ALGORITHM, VERSION, params).hash_password_into_with_memory(
                password.as_bytes(),
                &salt,
                &mut hash,
                &mut memory,
            );
            (done.map(|()| hash), memory)
        })
        .await;
        spare().push(memory);
        Ok(Output::new(&hash?)?)
    }
}

/// Leaves the memory out, as it is derived from passwords.
impl fmt::Debug for Passwords {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Passwords").finish_non_exhaustive()
    }
}
