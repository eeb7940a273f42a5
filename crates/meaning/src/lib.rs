//! A small local embedding model, for recall by meaning: a BERT encoder with mean pooling, as most
//! sentence-transformers models are. It runs on the CPU.

#![cfg(feature = "model")]

mod fetch;

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use foreword_memory::{Error, Model, Result};
use std::path::Path;
use tokenizers::Tokenizer;

const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
/// A memory says what it is about at its start.
const MAX_TOKENS: usize = 256;
const MAX_BYTES: usize = 8 * MAX_TOKENS;
/// The tokens in one pass through the model.
const BATCH_TOKENS: usize = 1024;

type Fault = Box<dyn std::error::Error + Send + Sync>;

pub struct Encoder {
    id: u64,
    config: Config,
    tokenizer: Tokenizer,
    bert: BertModel,
}

impl Encoder {
    /// `name` is a folder, or a model on Hugging Face, which is fetched once into `cache`.
    pub fn load(name: &str, cache: &Path) -> Result<Self> {
        let folder = if Path::new(name).is_dir() {
            Ok(name.into())
        } else {
            fetch::model(name, cache)
        };
        folder
            .and_then(|folder| Self::read(&folder))
            .map_err(|cause| {
                Error::Model(format!(
                    "cannot load the model {name:?}: {cause}; name a BERT model such as \
                 sentence-transformers/all-MiniLM-L6-v2, or a folder with its {}",
                    FILES.join(", ")
                ))
            })
    }

    fn read(folder: &Path) -> Result<Self, Fault> {
        let read =
            |name| std::fs::read(folder.join(name)).map_err(|error| format!("{name}: {error}"));
        let [config, tokenizer, weights] = FILES.map(read);
        let (config, weights): (Config, _) = (serde_json::from_slice(&config?)?, weights?);
        let mut tokenizer = Tokenizer::from_bytes(tokenizer?)?;
        let max_length = MAX_TOKENS.min(config.max_position_embeddings);
        let cut = tokenizers::TruncationParams {
            max_length,
            ..<_>::default()
        };
        tokenizer.with_padding(None).with_truncation(Some(cut))?;
        let id = xxhash_rust::xxh3::xxh3_64(&weights);
        let weights = VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)?;
        Ok(Self {
            id,
            bert: BertModel::load(weights, &config)?,
            config,
            tokenizer,
        })
    }

    fn encode(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Fault> {
        let mut all = Vec::new();
        for (number, text) in texts.iter().enumerate() {
            let tokens = self
                .tokenizer
                .encode(&text[..text.floor_char_boundary(MAX_BYTES)], true)?;
            all.push((tokens.get_ids().to_vec(), number));
        }
        // Texts of one length go through together, so that none needs padding.
        all.sort_by_key(|(tokens, _)| tokens.len());
        let mut vectors = vec![Vec::new(); texts.len()];
        for alike in all.chunk_by(|a, b| a.0.len() == b.0.len()) {
            for batch in alike.chunks(BATCH_TOKENS / alike[0].0.len().max(1)) {
                let rows: Vec<_> = batch.iter().map(|(tokens, _)| tokens.clone()).collect();
                let tokens = Tensor::new(rows, &Device::Cpu)?;
                let means = self
                    .bert
                    .forward(&tokens, &tokens.zeros_like()?, None)?
                    .mean(1)?;
                let lengths = means
                    .sqr()?
                    .sum_keepdim(1)?
                    .sqrt()?
                    .maximum(f32::MIN_POSITIVE)?;
                for (vector, (_, number)) in means
                    .broadcast_div(&lengths)?
                    .to_vec2()?
                    .into_iter()
                    .zip(batch)
                {
                    vectors[*number] = vector;
                }
            }
        }
        Ok(vectors)
    }
}

impl Model for Encoder {
    fn id(&self) -> u64 {
        self.id
    }

    fn dimensions(&self) -> usize {
        self.config.hidden_size
    }

    fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        self.encode(texts)
            .map_err(|cause| Error::Model(format!("the model failed: {cause}")))
    }
}
