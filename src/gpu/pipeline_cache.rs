//! The driver's compiled pipelines, kept on disk between runs.

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use ash::vk;

use super::Adapter;
use crate::core::files::{self, Inputs};

pub(super) struct PipelineCache {
    pub raw: vk::PipelineCache,
    path: Option<PathBuf>,
    saved_bytes: Cell<usize>,
}

impl PipelineCache {
    pub fn load(device: &ash::Device, adapter: &Adapter) -> Result<Self> {
        let uuid = u128::from_be_bytes(adapter.properties.pipeline_cache_uuid);
        let path = dirs::cache_dir().map(|cache| cache.join(format!("emberfield/pipelines/{uuid:032x}")));
        let file = path.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        // Drivers check only the header, and some crash on damage behind it.
        let data = match file.split_last_chunk() {
            Some((data, checksum)) if crc32fast::hash(data).to_le_bytes() == *checksum => data,
            _ => &[],
        };
        // SAFETY: the data is empty, or exactly what this driver gave out.
        let raw =
            unsafe { device.create_pipeline_cache(&vk::PipelineCacheCreateInfo::default().initial_data(data), None) }?;
        Ok(Self { raw, path, saved_bytes: data.len().into() })
    }

    /// Does nothing unless it has grown.
    pub fn save(&self, device: &ash::Device) {
        // SAFETY: the cache lives as long as the device.
        let data = unsafe { device.get_pipeline_cache_data(self.raw) }.unwrap_or_default();
        if data.len() > self.saved_bytes.replace(data.len())
            && let Some(path) = &self.path
            && let Err(error) =
                files::write(path, [&data[..], &crc32fast::hash(&data).to_le_bytes()].concat(), &Inputs::default())
        {
            log::debug!("the pipeline cache was not saved: {error}");
        }
    }
}
