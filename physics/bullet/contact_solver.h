// Bullet's solver, with two faults of its friction mended.
#ifndef VASTI_BULLET_CONTACT_SOLVER_H
#define VASTI_BULLET_CONTACT_SOLVER_H

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>

namespace vasti_bullet {

class contact_solver final : public btSequentialImpulseConstraintSolver {
    // Friction does not see the spin that this step's torques add, so a steady torque would make a resting crate skate.
    void convertBodies(btCollisionObject **bodies, int count, const btContactSolverInfo &info) override {
        btSequentialImpulseConstraintSolver::convertBodies(bodies, count, info);
        for (int i = 0; i < m_tmpSolverBodyPool.size(); i++) {
            btSolverBody &body = m_tmpSolverBodyPool[i];
            if (!body.m_originalBody)
                continue;
            body.m_angularVelocity += body.m_externalTorqueImpulse;
            body.m_externalTorqueImpulse.setZero();
            body.m_originalBody->setAngularVelocity(body.m_angularVelocity);
        }
    }

    // It skips the friction of a contact that has stopped pressing, and so leaves on what earlier rounds applied. A
    // crate that slides could stop a fifth too soon.
    btScalar solveSingleIteration(int round, btCollisionObject **bodies, int body_count,
                                  btPersistentManifold **manifolds, int manifold_count, btTypedConstraint **joints,
                                  int joint_count, const btContactSolverInfo &info, btIDebugDraw *drawer) override {
        btScalar residual = btSequentialImpulseConstraintSolver::solveSingleIteration(
            round, bodies, body_count, manifolds, manifold_count, joints, joint_count, info, drawer);
        for (int i = 0; i < m_tmpSolverContactFrictionConstraintPool.size(); i++) {
            btSolverConstraint &friction = m_tmpSolverContactFrictionConstraintPool[i];
            if (btScalar(friction.m_appliedImpulse) == 0 ||
                m_tmpSolverContactConstraintPool[friction.m_frictionIndex].m_appliedImpulse > 0)
                continue;
            friction.m_lowerLimit = friction.m_upperLimit = 0;
            resolveSingleConstraintRowGeneric(m_tmpSolverBodyPool[friction.m_solverBodyIdA],
                                              m_tmpSolverBodyPool[friction.m_solverBodyIdB], friction);
        }
        return residual;
    }
};

} // namespace vasti_bullet
#endif
