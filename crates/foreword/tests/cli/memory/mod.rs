mod capture;
mod crowd;
mod forget;
mod notes;
mod sessions;
mod transfer;
