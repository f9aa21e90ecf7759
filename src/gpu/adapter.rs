//! Physical devices: what each can do, and which to use.

use std::ffi::CStr;
use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use ash::{khr, vk};
use serde::Serialize;

use super::instance::{DRIVER_HINT, Instance, offers};

/// PCI vendors whose GPUs render in on-chip tiles: Arm, Qualcomm, Imagination, Apple, Broadcom.
const TILER_VENDORS: [u32; 5] = [0x13B5, 0x5143, 0x1010, 0x106B, 0x14E4];
/// Mesa's driver for Apple's GPUs, which reports Mesa as the vendor.
const HONEYKRISP: vk::DriverId = vk::DriverId::from_raw(26);

/// A Vulkan device, before it is opened.
#[derive(Clone, Debug, Serialize)]
pub struct Adapter {
    /// Its place in the driver's list, as `--device` takes it.
    pub index: usize,
    pub name: String,
    pub driver: String,
    pub vulkan: String,
    /// Whether it is a program on the CPU.
    pub software: bool,
    /// Whether it renders in on-chip tiles, as phones do.
    pub tiler: bool,
    pub atomics_64: bool,
    pub timestamps: bool,
    pub max_storage_buffer_bytes: u64,
    /// Of an image that is both drawn into and sampled.
    pub max_image_side: u32,
    /// In pixels.
    #[serde(skip)]
    pub max_point_size: f32,
    /// Why it cannot be used, if so.
    pub unusable: Option<&'static str>,
    #[serde(skip)]
    pub(super) raw: vk::PhysicalDevice,
    #[serde(skip)]
    pub(super) properties: vk::PhysicalDeviceProperties,
    #[serde(skip)]
    pub(super) queue_family: u32,
    #[serde(skip)]
    pub(super) timestamp_bits: u32,
    #[serde(skip)]
    pub(super) portability_subset: bool,
    /// Whether its driver says what each shader costs.
    #[serde(skip)]
    pub(super) shader_stats: bool,
    /// Whether shaders take the branches that are written for a CPU.
    #[serde(skip)]
    pub(super) runs_cpu_code: bool,
}

/// Every Vulkan device of this machine, the preferred one first.
pub fn adapters() -> Result<Vec<Adapter>> {
    Adapter::list(&Instance::new(None, false)?)
}

impl Adapter {
    pub(super) fn list(instance: &Instance) -> Result<Vec<Self>> {
        // SAFETY: a plain query.
        let devices = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
        ensure!(!devices.is_empty(), "no Vulkan driver found a device: {DRIVER_HINT}");
        let described = devices.into_iter().enumerate().map(|(index, raw)| Self::describe(&instance.raw, index, raw));
        let mut adapters = described.collect::<Result<Vec<_>>>()?;
        adapters.sort_by_key(|adapter| (adapter.unusable.is_some(), rank(adapter.properties.device_type)));
        Ok(adapters)
    }

    /// The usable devices with the wanted index or part of a name, or else all of them. There is at least one.
    pub(super) fn candidates(adapters: Vec<Self>, wanted: Option<&str>) -> Result<Vec<Self>> {
        let is_wanted = |adapter: &Self| match wanted.map(|wanted| (wanted, wanted.parse::<usize>())) {
            None => true,
            Some((_, Ok(index))) if index < adapters.len() => adapter.index == index,
            Some((name, _)) => name.len() > 1 && adapter.name.to_lowercase().contains(&name.to_lowercase()),
        };
        let matches = adapters.iter().filter(|adapter| is_wanted(adapter));
        let chosen = matches.clone().min_by_key(|adapter| adapter.unusable.is_some()).with_context(|| {
            let known: Vec<_> =
                adapters.iter().map(|adapter| format!("{} ({})", adapter.index, adapter.name)).collect();
            format!("no device matches '{}': choose from {}", wanted.unwrap_or_default(), known.join(", "))
        })?;
        if let Some(reason) = chosen.unusable {
            bail!("{} {reason}: {DRIVER_HINT}", chosen.name);
        }
        Ok(matches.filter(|adapter| adapter.unusable.is_none()).cloned().collect())
    }

    /// Changes with the device, its driver, and the shader variants that it is given.
    pub fn fingerprint(&self) -> u32 {
        let Self { name, driver, properties, atomics_64, runs_cpu_code, .. } = self;
        let parts =
            (name, driver, properties.driver_version, properties.pipeline_cache_uuid, atomics_64, runs_cpu_code);
        crc32fast::hash(format!("{parts:?}").as_bytes())
    }

    fn describe(instance: &ash::Instance, index: usize, raw: vk::PhysicalDevice) -> Result<Self> {
        // SAFETY: plain queries of a device that this instance listed.
        let (properties, features, extensions, families) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_features(raw),
                instance.enumerate_device_extension_properties(raw)?,
                instance.get_physical_device_queue_family_properties(raw),
            )
        };
        let is_1_1 = properties.api_version >= vk::API_VERSION_1_1;
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        if is_1_1 && offers(&extensions, khr::driver_properties::NAME) {
            let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
            // SAFETY: the device has Vulkan 1.1 and the chained extension.
            unsafe { instance.get_physical_device_properties2(raw, &mut all) };
        }
        let mut atomics = vk::PhysicalDeviceShaderAtomicInt64Features::default();
        if is_1_1 && offers(&extensions, khr::shader_atomic_int64::NAME) {
            let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut atomics);
            // SAFETY: as above.
            unsafe { instance.get_physical_device_features2(raw, &mut all) };
        }
        let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family = families.iter().position(|family| family.queue_flags.contains(needed));
        let timestamp_bits = family.map_or(0, |family| families[family].timestamp_valid_bits);
        let text = |name: Result<&CStr, _>| name.unwrap_or_default().to_string_lossy().into_owned();
        let (version, limits) = (properties.api_version, properties.limits);
        let sides = [limits.max_image_dimension2_d, limits.max_framebuffer_width, limits.max_framebuffer_height];
        let software = properties.device_type == vk::PhysicalDeviceType::CPU;
        // For tests: a software driver runs the code that a phone's GPU gets.
        let acts_as_tiler = std::env::var_os("EMBERFIELD_ACT_AS_TILER").is_some();
        Ok(Self {
            index,
            name: text(properties.device_name_as_c_str()),
            driver: match text(driver.driver_info_as_c_str()) {
                info if info.is_empty() => format!("version {:#x}", properties.driver_version),
                info => format!("{} {info}", text(driver.driver_name_as_c_str())),
            },
            vulkan: format!("{}.{}", vk::api_version_major(version), vk::api_version_minor(version)),
            software,
            tiler: acts_as_tiler || TILER_VENDORS.contains(&properties.vendor_id) || driver.driver_id == HONEYKRISP,
            atomics_64: atomics.shader_buffer_int64_atomics == vk::TRUE,
            timestamps: timestamp_bits > 0,
            max_storage_buffer_bytes: limits.max_storage_buffer_range.into(),
            max_image_side: sides.into_iter().chain(limits.max_viewport_dimensions).min().unwrap_or_default(),
            max_point_size: if features.large_points == vk::TRUE { limits.point_size_range[1] } else { 1.0 },
            unusable: match family {
                _ if !is_1_1 => Some("lacks Vulkan 1.1"),
                _ if features.fragment_stores_and_atomics == vk::FALSE => Some("cannot write from fragment shaders"),

                None => Some("has no queue that both draws and computes"),
                Some(_) => None,
            },
            raw,
            properties,
            queue_family: family.unwrap_or_default() as u32,
            timestamp_bits,
            portability_subset: offers(&extensions, khr::portability_subset::NAME),
            shader_stats: offers(&extensions, khr::pipeline_executable_properties::NAME),
            runs_cpu_code: software && !acts_as_tiler,
        })
    }
}

fn rank(kind: vk::PhysicalDeviceType) -> u8 {
    match kind {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
        vk::PhysicalDeviceType::CPU => 3,
        _ => 2,
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let labels = [
            (self.software, "software"),
            (self.tiler, "tile-based"),
            (self.atomics_64, "64-bit atomics"),
            (self.timestamps, "timestamps"),
            (self.unusable.is_some(), self.unusable.unwrap_or_default()),
        ];
        let labels: Vec<_> = labels.iter().filter_map(|&(has, name)| has.then_some(name)).collect();
        write!(out, "{}\n  Vulkan {}, {}\n  {}", self.name, self.vulkan, self.driver, labels.join(", "))
    }
}
