//! The driver's compiled pipelines, kept on disk between runs.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use ash::vk;

use super::Adapter;
use crate::core::files::{self, Inputs};

pub(super) struct PipelineCache {
    pub raw: vk::PipelineCache,
    path: Option<PathBuf>,
    loaded_bytes: usize,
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
        Ok(Self { raw, path, loaded_bytes: data.len() })
    }

    /// # Safety
    /// The cache must not be used again.
    pub unsafe fn save_and_destroy(&self, device: &ash::Device) {
        // SAFETY: the cache is alive until the second call, and the caller uses it no more.
        let data = unsafe {
            let data = device.get_pipeline_cache_data(self.raw).unwrap_or_default();
            device.destroy_pipeline_cache(self.raw, None);
            data
        };
        if data.len() > self.loaded_bytes
            && let Some(path) = &self.path
            && let Err(error) =
                files::write(path, [&data[..], &crc32fast::hash(&data).to_le_bytes()].concat(), &Inputs::default())
        {
            log::debug!("the pipeline cache was not saved: {error}");
        }
    }
}
