//! The Vulkan loader and instance.

use std::ffi::CStr;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use ash::{ext, khr, vk};
use raw_window_handle::RawDisplayHandle;

use super::validation;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// What to do when there is no usable driver.
pub(super) const DRIVER_HINT: &str = if cfg!(target_os = "macos") {
    "install MoltenVK (brew install molten-vk vulkan-loader)"
} else if cfg!(windows) {
    "install your graphics card's driver"
} else {
    "install your GPU's driver, or Mesa's, which also runs without a GPU \
     (Debian and Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers)"
};

pub(super) struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub has_debug_utils: bool,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
}

impl Instance {
    pub fn new(display: Option<RawDisplayHandle>, validate: bool) -> Result<Self> {
        let entry = load_entry().with_context(|| format!("no Vulkan loader was found: {DRIVER_HINT}"))?;
        // SAFETY: plain queries.
        let (offered, layers) = unsafe {
            (entry.enumerate_instance_extension_properties(None)?, entry.enumerate_instance_layer_properties()?)
        };
        // Object names have crashed Android drivers, so they are given only when someone will read them.
        let wants_names = validate || std::env::var_os("EMBERFIELD_DEBUG_NAMES").is_some();
        let has_debug_utils = wants_names && offers(&offered, ext::debug_utils::NAME);
        let mut extensions = match display {
            Some(display) => ash_window::enumerate_required_extensions(display)?.to_vec(),
            None => Vec::new(),
        };
        extensions.extend(has_debug_utils.then_some(ext::debug_utils::NAME.as_ptr()));
        let application =
            vk::ApplicationInfo::default().application_name(c"emberfield").api_version(vk::API_VERSION_1_1);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // MoltenVK is listed only for those who ask for drivers that are not fully conformant.
        if offers(&offered, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        let layer = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        // Chained here too, to hear of what is still alive when the instance is destroyed.
        let mut listener = validation::messenger_info();
        if validate {
            ensure!(
                layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER)),
                "--validate needs the Khronos validation layer: install the Vulkan SDK \
                 (Debian and Ubuntu: sudo apt install vulkan-validationlayers)"
            );
            extensions.push(ext::validation_features::NAME.as_ptr());
            info = info.enabled_layer_names(&layer).push_next(&mut checks).push_next(&mut listener);
        }
        // SAFETY: everything that `info` points to outlives the call.
        let raw =
            unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) }.map_err(|error| {
                match error {
                    vk::Result::ERROR_EXTENSION_NOT_PRESENT if display.is_some() => {
                        anyhow!(
                            "no Vulkan driver here can draw to this display: render with --out FILE, or {DRIVER_HINT}"
                        )
                    }
                    vk::Result::ERROR_INCOMPATIBLE_DRIVER | vk::Result::ERROR_EXTENSION_NOT_PRESENT => {
                        anyhow!("no usable Vulkan driver was found: {DRIVER_HINT}")
                    }
                    other => anyhow!("Vulkan did not start ({other}): {DRIVER_HINT}"),
                }
            })?;
        let mut instance = Self { entry, raw, has_debug_utils, messenger: None };
        if validate {
            // SAFETY: the callback is a plain function, and the messenger is destroyed before the instance.
            let messenger =
                unsafe { instance.debug_utils().create_debug_utils_messenger(&validation::messenger_info(), None) };
            instance.messenger = Some(messenger.context("cannot listen to the validation layer")?);
        }
        Ok(instance)
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device and every surface hold the instance alive, so they are gone by now.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

pub(super) fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

fn load_entry() -> Option<ash::Entry> {
    let elsewhere = || loader_paths(std::env::consts::OS, std::env::var_os("VULKAN_SDK").map(PathBuf::from));
    // SAFETY: an installed Vulkan loader is trusted, and the entry keeps it loaded for as long as the instance.
    unsafe { ash::Entry::load().ok().or_else(|| elsewhere().iter().find_map(|path| ash::Entry::load_from(path).ok())) }
}

/// Where the Vulkan SDK and Homebrew put the loader. macOS does not search there by itself.
fn loader_paths(system: &str, sdk: Option<PathBuf>) -> Vec<PathBuf> {
    let prefixes = sdk.into_iter().chain(["/opt/homebrew", "/usr/local"].map(PathBuf::from));
    prefixes.filter(|_| system == "macos").map(|prefix| prefix.join("lib/libvulkan.1.dylib")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macos_looks_for_the_loader_in_the_sdk_and_then_in_homebrew() {
        let expected = ["/sdk", "/opt/homebrew", "/usr/local"].map(|prefix| format!("{prefix}/lib/libvulkan.1.dylib"));
        assert_eq!(loader_paths("macos", Some("/sdk".into())), expected.map(PathBuf::from));
        assert!(loader_paths("linux", Some("/sdk".into())).is_empty());
    }
}
