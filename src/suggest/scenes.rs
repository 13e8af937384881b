//! The practice queues of one cluster, each built when it is first wanted.

use crate::cluster::{Cluster, Load, Origin};
use crate::scheduler::Scene;
use std::cell::RefCell;
use std::rc::Rc;

/// Enough for every load with all the seeds of an outlook.
const KEPT: usize = 32;

/// Clones share what has been built.
#[derive(Clone, Debug)]
pub struct Scenes {
    cluster: Rc<Cluster>,
    built: Rc<RefCell<Vec<(Origin, Scene)>>>,
}

impl Scenes {
    pub fn new(cluster: Rc<Cluster>) -> Self {
        Self { cluster, built: Rc::default() }
    }

    pub fn practice(&self, load: Load, seed: u32) -> Scene {
        let origin = if load == Load::Empty { Origin::Empty } else { Origin::Practice { load, seed } };
        let mut built = self.built.borrow_mut();
        let scene = match built.iter().position(|(known, _)| *known == origin) {
            Some(index) => built.remove(index).1,
            None => Scene::new(self.cluster.clone(), crate::practice::queue(&self.cluster, load, seed)),
        };
        if built.len() == KEPT {
            built.remove(0);
        }
        built.push((origin, scene.clone()));
        scene
    }
}
