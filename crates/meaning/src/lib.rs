//! A small local embedding model, for recall by meaning: a BERT encoder with mean pooling, as most
//! sentence-transformers models are. It runs on the CPU.
//!
//! This crate is internal to foreword, and its interface changes freely.

#![cfg(feature = "model")]

mod fetch;

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use foreword_memory::{EmbeddingModel, Error, Result};
use std::path::Path;
use tokenizers::{Tokenizer, TruncationParams};

const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
/// The rest of a text is ignored, since a memory says what it is about at its start.
const MAX_TOKENS: usize = 256;
/// Spares the tokenizer most of the text beyond [`MAX_TOKENS`].
const MAX_BYTES: usize = 8 * MAX_TOKENS;
/// The tokens in one pass through the model.
const BATCH_TOKENS: usize = 1024;

type AnyError = Box<dyn std::error::Error + Send + Sync>;

/// A loaded model.
pub struct Encoder {
    /// The hash of the weights.
    id: u64,
    config: Config,
    tokenizer: Tokenizer,
    bert: BertModel,
}

struct TokenizedText {
    /// Its position among the texts that were given.
    index: usize,
    tokens: Vec<u32>,
}

impl Encoder {
    /// `name` is a folder, or a model on Hugging Face, which is fetched once into `cache`.
    pub fn load(name: &str, cache: &Path) -> Result<Self> {
        let loaded = if Path::new(name).is_dir() {
            Self::read(Path::new(name))
        } else {
            fetch::model(name, &FILES, cache).and_then(|folder| Self::read(&folder))
        };
        loaded.map_err(|cause| {
            Error::Model(format!(
                "cannot load the model {name:?}: {cause}; name a BERT model such as \
                 sentence-transformers/all-MiniLM-L6-v2, or a folder with its {}",
                FILES.join(", ")
            ))
        })
    }

    fn read(folder: &Path) -> Result<Self, AnyError> {
        let read =
            |name| std::fs::read(folder.join(name)).map_err(|error| format!("{name}: {error}"));
        let [config, tokenizer, weights] = FILES.map(read);
        let config: Config = serde_json::from_slice(&config?)?;
        let weights = weights?;

        let mut tokenizer = Tokenizer::from_bytes(tokenizer?)?;
        let truncation = TruncationParams {
            max_length: MAX_TOKENS.min(config.max_position_embeddings),
            ..TruncationParams::default()
        };
        tokenizer
            .with_padding(None)
            .with_truncation(Some(truncation))?;

        let id = xxhash_rust::xxh3::xxh3_64(&weights);
        let weights = VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)?;
        Ok(Self {
            id,
            bert: BertModel::load(weights, &config)?,
            config,
            tokenizer,
        })
    }

    fn encode(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, AnyError> {
        let mut tokenized = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            let start = &text[..text.floor_char_boundary(MAX_BYTES)];
            let add_special_tokens = true;
            let encoding = self.tokenizer.encode(start, add_special_tokens)?;
            let tokens = encoding.get_ids().to_vec();
            tokenized.push(TokenizedText { index, tokens });
        }

        // Texts of one length go through together, so that none needs padding.
        tokenized.sort_by_key(|text| text.tokens.len());
        let mut vectors = vec![Vec::new(); texts.len()];
        for same_length in tokenized.chunk_by(|a, b| a.tokens.len() == b.tokens.len()) {
            let batch_size = BATCH_TOKENS / same_length[0].tokens.len().max(1);
            for batch in same_length.chunks(batch_size) {
                for (text, vector) in batch.iter().zip(self.encode_batch(batch)?) {
                    vectors[text.index] = vector;
                }
            }
        }
        Ok(vectors)
    }

    /// For each text, the mean of its tokens' vectors, scaled to the length 1. All texts must have
    /// the same number of tokens.
    fn encode_batch(&self, batch: &[TokenizedText]) -> Result<Vec<Vec<f32>>, AnyError> {
        let rows: Vec<_> = batch.iter().map(|text| text.tokens.clone()).collect();
        let tokens = Tensor::new(rows, &Device::Cpu)?;
        let token_types = tokens.zeros_like()?;
        let means = self.bert.forward(&tokens, &token_types, None)?.mean(1)?;
        let lengths = means
            .sqr()?
            .sum_keepdim(1)?
            .sqrt()?
            .maximum(f32::MIN_POSITIVE)?;
        Ok(means.broadcast_div(&lengths)?.to_vec2::<f32>()?)
    }
}

impl EmbeddingModel for Encoder {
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
