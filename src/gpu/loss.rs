//! Losing the device or the surface, for real or as a drill.

use std::collections::VecDeque;
use std::str::FromStr;

use anyhow::Context;
use ash::prelude::VkResult;
use ash::vk;
use parking_lot::Mutex;
use strum::{Display, EnumString, VariantNames};

/// How many frames are shown before each planned failure, so that a drill proves that the show went on.
const FRAMES_BETWEEN_DRILLS: u32 = 3;

/// Process-wide, because a drill outlives the devices that it breaks.
static DRILLS: Mutex<Drills> = Mutex::new(Drills { planned: VecDeque::new(), frames_shown: 0 });

/// What must be made anew after an error.
#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    Surface,
    Device,
}

impl Loss {
    /// None for an error that did not come from the driver.
    pub fn of(error: &anyhow::Error) -> Option<Self> {
        let code = error.chain().find_map(|cause| cause.downcast_ref::<vk::Result>())?;
        Some(if *code == vk::Result::ERROR_SURFACE_LOST_KHR { Self::Surface } else { Self::Device })
    }
}

/// The calls that can fail while a window plays: those of every frame, then those of a new swapchain or scene.
#[derive(Clone, Copy, PartialEq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Call {
    WaitForFence,
    Acquire,
    ResetPool,
    BeginCommands,
    EndCommands,
    ResetFence,
    Submit,
    Present,
    QuerySurface,
    CreateSwapchain,
    Allocate,
}

#[derive(Clone, Copy, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Failure {
    DeviceLost,
    SurfaceLost,
    OutOfDate,
    OutOfMemory,
    Timeout,
}

/// One call that is to fail once, written `CALL=FAILURE`.
#[derive(Clone, Copy)]
pub struct InjectedFault(Call, Failure);

struct Drills {
    planned: VecDeque<InjectedFault>,
    frames_shown: u32,
}

impl FromStr for InjectedFault {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let parts = text.split_once('=').and_then(|(call, failure)| call.parse().ok().zip(failure.parse().ok()));
        let (call, failure) = parts.with_context(|| {
            format!("write one of {}, then =, then one of {}", Call::VARIANTS.join(", "), Failure::VARIANTS.join(", "))
        })?;
        Ok(Self(call, failure))
    }
}

impl InjectedFault {
    /// Makes these fail, one after another.
    pub fn plan(drills: &[Self]) {
        DRILLS.lock().planned.extend(drills);
    }
}

impl Call {
    /// Makes the call, unless a drill has it fail.
    pub(super) fn make<T>(self, call: impl FnOnce() -> VkResult<T>) -> VkResult<T> {
        let mut drills = DRILLS.lock();
        // These come only while something is being set up, which no frame interrupts.
        let is_setup = matches!(self, Self::QuerySurface | Self::CreateSwapchain | Self::Allocate);
        let is_due = is_setup || drills.frames_shown >= FRAMES_BETWEEN_DRILLS;
        let Some(InjectedFault(_, failure)) = drills.planned.pop_front_if(|drill| is_due && drill.0 == self) else {
            drills.frames_shown = drills.frames_shown.saturating_add((self == Self::Present).into());
            drop(drills);
            return call();
        };
        drills.frames_shown = 0;
        log::warn!("drill: {self}={failure}");
        Err(match failure {
            Failure::DeviceLost => vk::Result::ERROR_DEVICE_LOST,
            Failure::SurfaceLost => vk::Result::ERROR_SURFACE_LOST_KHR,
            Failure::OutOfDate => vk::Result::ERROR_OUT_OF_DATE_KHR,
            Failure::OutOfMemory => vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
            Failure::Timeout => vk::Result::TIMEOUT,
        })
    }
}
