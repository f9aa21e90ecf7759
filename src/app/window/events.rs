//! Translates a window's events into a scene's.

use glam::Vec2;
use winit::dpi::PhysicalPosition;
use winit::event::{Ime, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{Key as Logical, KeyCode, NamedKey, PhysicalKey};

use crate::core::input::{Button, Event, Key};

/// What a key or an input method types, for a scene that takes text. None for what is not typing.
pub fn typed(event: &WindowEvent) -> Option<Vec<Event>> {
    let characters = |text: &str| text.chars().map(|character| Event::Text { character }).collect();
    match event {
        WindowEvent::Ime(Ime::Commit(text)) => Some(characters(text)),
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
            match &event.logical_key {
                Logical::Named(NamedKey::Backspace) => Some(vec![Event::KeyDown { key: Key::Erase }]),
                Logical::Named(NamedKey::Space) | Logical::Character(_) | Logical::Dead(_) => {
                    Some(characters(event.text.as_deref().unwrap_or_default()))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// `place_in_frame` maps a pixel of the window to shares of the frame.
pub fn translate(event: &WindowEvent, place_in_frame: impl Fn(Vec2) -> Vec2) -> Option<Event> {
    let share = |at: PhysicalPosition<f64>| place_in_frame(Vec2::new(at.x as f32, at.y as f32));
    Some(match *event {
        WindowEvent::CursorMoved { position, .. } => Event::PointerMove { at: share(position) },
        WindowEvent::CursorLeft { .. } => Event::PointerLeave,
        WindowEvent::MouseInput { state, button, .. } => {
            let button = match button {
                MouseButton::Left => Button::Left,
                MouseButton::Right => Button::Right,
                _ => return None,
            };
            if state.is_pressed() { Event::Press { button } } else { Event::Release { button } }
        }
        WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => Event::Wheel { lines },
        WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(delta), .. } => {
            Event::Scroll { pixels: delta.y as f32 }
        }
        WindowEvent::PinchGesture { delta, .. } => Event::Pinch { scale: 1.0 + delta as f32 },
        WindowEvent::RotationGesture { delta, .. } => Event::Rotate { degrees: delta },
        WindowEvent::Touch(Touch { phase, location, id, .. }) => match phase {
            TouchPhase::Started => Event::TouchStart { id, at: share(location) },
            TouchPhase::Moved => Event::TouchMove { id, at: share(location) },
            TouchPhase::Ended => Event::TouchEnd { id },
            TouchPhase::Cancelled => Event::TouchCancel { id },
        },
        WindowEvent::KeyboardInput {
            event: ref typed @ KeyEvent { repeat: false, .. }, is_synthetic: false, ..
        } => {
            let key = key_of(typed)?;
            if typed.state.is_pressed() { Event::KeyDown { key } } else { Event::KeyUp { key } }
        }
        WindowEvent::Focused(false) => Event::FocusLost,
        _ => return None,
    })
    .filter(Event::is_finite)
}

/// Letters go by their place on the keyboard, so that W, A, S and D are a cross in every layout.
fn key_of(typed: &KeyEvent) -> Option<Key> {
    use KeyCode::*;
    let by_name = match typed.logical_key {
        Logical::Named(NamedKey::Escape) => Some(Key::Escape),
        Logical::Named(NamedKey::Enter | NamedKey::Space) => Some(Key::Open),
        // These go by their sign, since layouts put them in different places.
        Logical::Character(ref sign) if sign == "+" => Some(Key::ZoomIn),
        Logical::Character(ref sign) if sign == "-" => Some(Key::ZoomOut),
        Logical::Character(ref sign) if sign == "/" => Some(Key::Find),
        _ => None,
    };
    let PhysicalKey::Code(place) = typed.physical_key else { return by_name };
    by_name.or(match place {
        ArrowLeft | KeyA => Some(Key::Left),
        ArrowRight | KeyD => Some(Key::Right),
        ArrowUp | KeyW => Some(Key::Up),
        ArrowDown | KeyS => Some(Key::Down),
        Equal | NumpadAdd | PageUp => Some(Key::ZoomIn),
        Minus | NumpadSubtract | PageDown => Some(Key::ZoomOut),
        KeyQ => Some(Key::TurnLeft),
        KeyE => Some(Key::TurnRight),
        Tab | Period => Some(Key::Next),
        Backspace | Comma => Some(Key::Previous),
        _ => None,
    })
}
