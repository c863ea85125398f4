//! The observers that are attached to an execution for a while.

use std::any::Any;

use vm::{Event, Observer, Vm};

/// At most one of each type. A copy of an execution only serves to try something out, so a clone
/// is empty.
#[derive(Default)]
pub struct Observers(Vec<Box<dyn Attached>>);

trait Attached: Observer + Any + Send {}

impl<T: Observer + Any + Send> Attached for T {}

impl Observers {
    /// Replaces the one of its type.
    pub fn attach<T: Observer + Any + Send>(&mut self, observer: T) {
        self.detach::<T>();
        self.0.push(Box::new(observer));
    }

    pub fn detach<T: Any>(&mut self) -> Option<T> {
        let position = self.0.iter().position(|it| (&**it as &dyn Any).is::<T>())?;
        (self.0.remove(position) as Box<dyn Any>).downcast().ok().map(|it| *it)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|it| (&**it as &dyn Any).downcast_ref())
    }

    pub(crate) fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.iter_mut().find_map(|it| (&mut **it as &mut dyn Any).downcast_mut())
    }
}

impl Observer for Observers {
    #[inline]
    fn observe(&mut self, vm: &mut Vm, event: &Event<'_>) {
        self.0.iter_mut().for_each(|observer| observer.observe(vm, event));
    }

    #[inline]
    fn follows_ops(&self) -> bool {
        self.0.iter().any(|observer| observer.follows_ops())
    }
}

impl Clone for Observers {
    fn clone(&self) -> Self {
        Self::default()
    }
}
