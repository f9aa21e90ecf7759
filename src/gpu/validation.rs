//! Hears the validation layer, and fails the run if it said anything.

use std::ffi::c_void;

use anyhow::{Result, bail};
use ash::vk;
use parking_lot::Mutex;

/// Process-wide, because leaks are reported while the device and instance are being destroyed.
static FIRST_MESSAGE: Mutex<Option<String>> = Mutex::new(None);

/// Fails if the validation layer has reported anything so far.
pub fn check_validation() -> Result<()> {
    match &*FIRST_MESSAGE.lock() {
        Some(message) => bail!("Vulkan validation failed: {message}"),
        None => Ok(()),
    }
}

pub(super) fn messenger_info() -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
        .pfn_user_callback(Some(record))
}

unsafe extern "system" fn record(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid callback data, whose strings live until we return.
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default().to_string_lossy();
    FIRST_MESSAGE.lock().get_or_insert_with(|| message.into_owned());
    vk::FALSE
}
